"""The command, or the script, that makes a report again."""

import inspect
import re
import shlex
import sys
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

from eigentree.choice import DEFAULT_QUANTILE
from eigentree.models.records import seriation_in
from eigentree.report.provenance import COORDINATES, COUNTS, GRAPH, TABLE, Input, exported_selection
from eigentree.workflow import Result

_PLAIN_ON_WINDOWS = re.compile(r"[\w+:./\\-]+")


def instructions(
    result: Result, inputs: list[Input], command: Sequence[str] | None, true_positions: bool
) -> tuple[str, str]:
    """The text, and in what to run it. It relies on none of a release's defaults."""
    if result.choice.distance.keywords.keys() & {"function", "summaries"}:
        return _script(result, true_positions), "Python, with the imports that your functions need"
    where = "the Windows Command Prompt" if sys.platform == "win32" else "a POSIX shell"
    return shell_line(command or _command(result, inputs, true_positions)), where


def shell_line(words: Sequence[str], platform: str | None = None) -> str:
    r"""Quoted for the shell of `platform`, which by default is this one.

    >>> print(shell_line(["--model", "R&D=my runs\\"], "win32"))
    --model "R&D=my runs\\"
    """
    if (platform or sys.platform) != "win32":
        return shlex.join(words)
    # `subprocess.list2cmdline` quotes for programs only, and leaves &, | and ^ to the shell.
    return " ".join(w if _PLAIN_ON_WINDOWS.fullmatch(w) else _in_quotes(w) for w in words)


def _in_quotes(word: str) -> str:
    """A quote is doubled, and so are the backslashes before one."""
    return '"' + re.sub(r'(\\*)("|\Z)', lambda found: 2 * found[1] + 2 * found[2], word) + '"'


def _command(result: Result, inputs: list[Input], true_positions: bool) -> list[str]:
    choice, acceptance = result.choice, result.choice.acceptance
    words = ["eigentree", "report", *(word for one in inputs for word in one.words)]
    options = {**choice.distance.keywords, "tolerance": acceptance.tolerance}
    if acceptance.tolerance is None:
        options["quantile"] = acceptance.quantile or DEFAULT_QUANTILE
    options |= seriation_in(choice.data.seriation if choice.data.counts is not None else {})
    options |= {"earliest": result.earliest, "seed": choice.seed}
    for option, value in (options | {"true-positions": true_positions or None}).items():
        if value is not None:
            words += [f"--{option}"] if value is True else [f"--{option}", str(value)]
    for model, weight in acceptance.priors.items():
        words += ["--prior", f"{model}={weight}"]
    return [*words, "-o", "report.html"]


def _script(result: Result, true_positions: bool) -> str:
    """No command can name a user's function."""
    choice, data, loss = result.choice, result.choice.data, result.choice.distance.loss
    functions = [loss.function] if loss.function else loss.summaries
    names, lines = zip(*(_defined(f, n) for n, f in enumerate(functions, 1)), strict=True)
    own = (
        f"learned=True, summaries=[{', '.join(names)}]" if loss.learned else f"function={names[0]}"
    )
    observed = f"et.read_graph({GRAPH!r})"
    if data.counts is not None:
        selection = ", ".join(_keywords(exported_selection(data, true_positions).keywords()))
        files = repr(COUNTS), repr(None if data.coordinates is None else COORDINATES)
        lines += (
            f"selection = et.Selection({selection})\n"
            f"counts, places = et.read_sites({', '.join(files)}, selection)\n"
            f"dates = et.read_dates({COUNTS!r}, selection)",
        )
        way = seriation_in(data.seriation)
        observed = f"et.Data({observed}, counts, places, {way}, dates, {data.one_site})"
    acceptance = {**vars(choice.acceptance), "priors": dict(choice.acceptance.priors) or None}
    rest = {"earliest": result.earliest, "seed": choice.seed, "path": "report.html"}
    arguments = [
        observed,
        f"et.read_table({TABLE!r})",
        f"et.Loss({own})",
        f"et.Acceptance({', '.join(_keywords(acceptance))})",
        *_keywords(rest | {"true_positions": true_positions or None}),
    ]
    call = "et.write_report(\n" + "".join(f"    {one},\n" for one in arguments) + ")"
    return "\n\n".join(["import eigentree as et", *lines, call])


def _keywords(values: dict[str, Any]) -> list[str]:
    return [f"{name}={value!r}" for name, value in values.items() if value is not None]


def _defined(function: Callable[..., Any], number: int) -> tuple[str, str]:
    """The name by which the script knows `function`, and the lines that give it that name."""
    name, module = getattr(function, "__name__", ""), getattr(function, "__module__", None) or ""
    package = module.partition(".")[0]
    if package in ("networkx", "eigentree") and name.isidentifier():
        return name, f"from {module} import {name}"
    try:
        source = textwrap.dedent(inspect.getsource(function)).strip()
    except (OSError, TypeError):
        source = ""
    if name.isidentifier() and source:
        return name, source
    name = name if name.isidentifier() else f"function_{number}"
    hint = textwrap.indent(f"\n{source}", "#     ").rstrip()
    return name, f"{name} = ...  # Define it as you did.{hint}"
