"""Dates as people write them: years, depths and ranges here, and phases in `phases`."""

import math
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

import pandas as pd

from eigentree.files.numbers import DASHES, number
from eigentree.files.repairs import Repairs, excerpt
from eigentree.files.tables.phases import Span, listed_phases, ranked_phases
from eigentree.files.tables.vocabulary import words
from eigentree.support.errors import InputError, listed

_UNKNOWN = {"", "?", "na", "n/a", "nan", "nd", "n.d.", "none", "unknown", "undated", *DASHES}
_VAGUE = re.compile(r"^(circa|about|ca?\.?|um|vers)\s*(?=\d|ad|bc)|[~≈?]|\b(un)?cal\.?")
_ERAS = {
    "BP": r"(?:years?|yrs?)? ?b\.? ?p\.?|years ago",
    "BC": r"b\.? ?c\.?(?:e\.?)?|v\.? ?chr\.?|av\.? ?j\.?-?c\.?|a\.? ?c\.?",
    "AD": r"a\.? ?d\.?|c\.?e\.?|n\.? ?chr\.?|apr?\.? ?j\.?-?c\.?|d\.? ?c\.?",
}
_ERA = "|".join(_ERAS.values())
_END = (
    rf"({_ERA})? ?([-−]?\d(?:[\d.,]| (?=\d{{3}}))*+)"
    rf" ?(s|ka|[cm]?m|ft|(?:st|nd|rd|th) ?c(?:ent(?:ury)?)?\.?)? ?({_ERA})?"
)
_YEARS = re.compile(rf"{_END}(?: ?(?:[-–—/]|to|bis|à) ?{_END})?")
_ERROR = re.compile(r" ?(?:±|\+/?-) ?(\d+)")
_BACK = re.compile(
    r"\b((cal)?b ?[cp]e?|v chr|av j ?c|ka|age|ago|c ?14|14 ?c|radiocarbon|depth|tiefe|profondeur"
    r"|profundidad|spit|level|layer|stratum)s?\b"
)
_FORWARD = re.compile(r"\b((cal)?a ?d|ce|n chr|elevation|height|masl)\b")
_PRESENT = 1950


class Dates(NamedTuple):
    """Each row's first and last date, which rise with time, and in words which way time ran."""

    spans: list[Span]
    labels: list[str]
    direction: str

    def frame(self, names: list[str]) -> pd.DataFrame:
        """A row for each name. One that has several rows spans them all."""
        frame = pd.DataFrame(self.spans, pd.Index(names, name="assemblage"), ["first", "last"])
        rows = frame.astype(float).assign(label=self.labels).groupby(level=0, sort=False)
        return rows.agg({"first": "min", "last": "max", "label": _joined})


def _joined(labels: Iterable[str]) -> str:
    return ", ".join(dict.fromkeys(filter(None, labels)))


def parse_dates(
    cells: Sequence[Sequence[str]], title: str, run: str | None, repairs: Repairs
) -> Dates:
    """Each row has one cell, or two for its first and last date. `run` is "forward" or "back".

    >>> parse_dates([["500-400 BC"], ["AD 20"]], "Date", None, Repairs()).spans
    [(-500.0, -400.0), (20.0, 20.0)]
    """
    rows = [[cell for cell in row if cell.lower() not in _UNKNOWN] for row in cells]
    given = [cell for row in rows for cell in row]
    if not given:
        raise InputError("No assemblage has a date.")
    texts = list(dict.fromkeys(given))
    years, phases = _years(texts), ranked_phases(texts)
    # Among 1, 1a and 2, even the plain numbers are phases.
    spans, eras = (phases, False) if len(phases) > len(years[0]) else years
    if 4 * sum(text not in spans for text in given) > len(given):
        unplaced = [text for text in texts if text not in spans]
        if 2 * len(years[0]) >= len(texts):
            raise InputError(f"{listed(map(excerpt, unplaced), 5)}: write a year, or a blank.")
        spans, eras = listed_phases(given, run, unplaced), False
    for text in texts:
        if text not in spans:
            repairs.note("Dates with no place among the others were read as unknown", excerpt(text))
    ends = [[end for cell in row for end in spans.get(cell, ())] for row in rows]
    prefix = re.sub(r"[\d.,]", " ", given[0])
    back = not eras and (run == "back" if run else _runs_back(ends, rows, title, prefix))
    ends = [[0.0 - end if back else end for end in row] or [math.nan] for row in ends]
    labels = ["–".join(dict.fromkeys(map(str, row))) for row in rows]
    dated = sorted((min(e) + max(e), at) for at, e in enumerate(ends) if not math.isnan(e[0]))
    direction = f"from {labels[dated[0][1]]} (earliest) to {labels[dated[-1][1]]} (latest)"
    if not eras:
        direction += f"; --dates-run {'forward' if back else 'back'} turns that round"
    return Dates([(min(row), max(row)) for row in ends], labels, direction)


def counts_back(title: str) -> bool:
    """Whether the title is one of ages, years before an era, or levels dug from the top."""
    return bool(_BACK.search(words(title))) and not _FORWARD.search(words(title))


def _runs_back(ends: list[list[float]], rows: list[list[str]], title: str, prefix: str) -> bool:
    if counts_back(f"{title} {prefix}") or re.search(r"\bcm\b", prefix):
        # Those who write such numbers with a minus sign have already turned them round.
        return min(end for row in ends for end in row) >= 0
    ranges = {end[0] > end[-1]: row for end, row in zip(ends, rows, strict=True) if len({*end}) > 1}
    if len(ranges) > 1:
        rising, falling = (excerpt("–".join(ranges[falls])) for falls in (False, True))
        raise InputError(
            f"{rising} rises and {falling} falls. Mark the years as BC, AD or BP, or say which "
            "way they all run with --dates-run forward or --dates-run back."
        )
    return True in ranges and not _FORWARD.search(words(title))


def _years(texts: list[str]) -> tuple[dict[str, Span], bool]:
    """The ends of each text that is a number or a range, and whether they are years of an era."""
    found = {text: ends for text in texts if (ends := _ends(text))}
    eras = {era for ends in found.values() for _, era in ends}
    if "" in eras and ("BC" in eras or len(eras) > 2):
        bare = [excerpt(text) for text, ends in found.items() if not ends[0][1]]
        raise InputError(f"Some years have an era, and {listed(bare, 3)} none. Add BC, AD or BP.")
    usual = max(eras, default="")

    def year(value: float, era: str) -> float:
        return {"BC": -abs(value), "BP": _PRESENT - value}.get(era or usual, value)

    return {text: (year(*a), year(*b)) for text, (a, b) in found.items()}, bool(usual)


def _ends(text: str) -> list[tuple[float, str]]:
    with suppress(ValueError):
        if re.match(r"\d{4}-\d\d-\d\d", text):
            day = date.fromisoformat(text[:10])
            return [(day.year + (day.timetuple().tm_yday - 1) / 366, "AD")] * 2
    plain = " ".join(_VAGUE.sub("", text[:100].lower()).split())
    error = float(margin[1]) if (margin := _ERROR.search(plain)) else 0.0
    if not (found := _YEARS.fullmatch(_ERROR.sub("", plain))):
        return []
    a = found.groups("")[:4]
    b = found.groups("")[4:] if found[6] else a
    first, last = (_value(end[1], text) for end in (a, b))
    if first is None or last is None:
        return []
    eras = [_era(end[0] or end[3]) for end in (a, b)]
    eras, units = [eras[0] or eras[1], eras[1] or eras[0]], (a[2] or b[2], b[2])
    if "ka" in units:
        return [(1000 * (first + error), "BP"), (1000 * (last - error), "BP")]
    if units[1][:2] in ("st", "nd", "rd", "th"):
        early, late = (100 * (era == "BC") for era in eras)
        return [(100 * first - 100 + early, eras[0] or "AD"), (100 * last - late, eras[1] or "AD")]
    if (len(a[1]), len(b[1])) == (4, 2) and last > first % 100 and eras[1] in ("", "AD"):
        last += first - first % 100  # 1250-75
    # An error says nothing of the way in which time runs.
    return [(first - error, eras[0]), (last + error + 9 * (units[1] == "s"), eras[1])]


def _value(digits: str, text: str) -> float | None:
    """Nobody gives a year to three decimals, so 5,200 is in the thousands."""
    marks = ",." if re.fullmatch(r"[1-9]\d?\.\d{3}", digits) and _era_in(text) else ".,"
    return next((v for mark in marks if (v := number(digits, mark)) is not None), None)


def _era(mark: str) -> str:
    return next((era for era, spelt in _ERAS.items() if re.fullmatch(spelt, mark)), "")


def _era_in(text: str) -> bool:
    return bool(re.search(_ERA, text.lower())) and "ka" not in text
