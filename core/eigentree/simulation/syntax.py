"""The text of a study file as TOML, with refusals that show the line at fault."""

import re
import tomllib
from typing import Any

from eigentree import limits
from eigentree.errors import InputError

_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
# The parser's time and memory grow with the square of the parts in a key like a.b.c.
_LONG_KEY = re.compile(rf"(?:\.{_KEY_PART}){{{limits.NESTING}}}")
_HINTS = {
    r"[“”‘’„]": "Use straight quotes.",
    r"\d,\d": "Write decimals with a point, and thousands without a comma.",
    r"(?<!\d)\.\d": "Write a digit before the point, as in 0.05.",
    r"%": "Write a probability as a fraction, such as 0.05.",
    r"\\": "Write paths with / between folders.",
    r"^\s*\[.*(?:[^\x00-\x7f]|\w \w)": 'Put such a name in quotes, as in [models."my model"].',
    r"^[^=]*:": "Write key = value.",
    r"=\s*[A-Za-z]": "Put text in quotes.",
    r"=\s*\(|\d\s*(?:[–—]|-|\.\.|to)\s*\d": "Write a prior as [low, high].",
}
"""Slips that word processors and other languages' habits lead to, by what shows them."""
_LONGEST_QUOTE = 80


def parse_toml(text: str) -> dict[str, Any]:
    """Nothing is guessed: a slip is refused, with advice where it is a common one."""
    too_deep = InputError(f"It nests more than {limits.NESTING} deep.")
    if _LONG_KEY.search(text):
        raise too_deep
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise InputError(f"Not valid TOML. {error}{_line_at_fault(text, error)}") from error


def _line_at_fault(text: str, error: ValueError) -> str:
    number = re.search(r"\(at line (\d+), column \d+\)$", str(error))
    line = text.split("\n")[int(number[1]) - 1 if number else -1].strip()[:_LONGEST_QUOTE]
    if not line:
        return "."
    if str(error).startswith("Cannot"):
        return f": `{line}`. Give each key and each model only once."
    hints = (hint for sign, hint in _HINTS.items() if re.search(sign, line.partition("#")[0]))
    return f": `{line}`. {next(hints, '')}".rstrip()
