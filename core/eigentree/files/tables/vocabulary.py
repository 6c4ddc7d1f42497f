"""What people call the columns of a table, and what they write in them."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from eigentree.files.numbers import DASHES, is_number

_THINGS = (
    "assemblage|site|name|label|context|unit|grave|tomb|burial|level|layer|sample|provenience"
    "|feature|phase|locus|square|trench|stratum"
)
STEPS = re.compile(
    r"(period|stage|horizon|spit|depth|year|date|century)s?([\W_]*[(\[].*|\W*)", re.I
)
"""Steps of a sequence, whose numbers serve as names."""

_NAMES_TITLE = re.compile(
    rf"|#|unnamed.*|(.*[\W_])?({_THINGS}|number|id|no|nr)s?([\W_]*(name|id|no|nr|number|code))?\W*",
    re.I,
)
NAMES_WORD = re.compile(
    r"(assemblage|site|context|unit|grave|level|layer|sample|phase|name|label)s?"
    r"([\W_]?(name|id|no|number))?\W*|id",
    re.I,
)
"""A title that rules out a type wherever it stands."""

NO_TYPE = re.compile(
    r"(utm.*|easting|northing|latitude|longitude|elevation|altitude|year|date|depth|notes?"
    r"|comments?|remarks?)([\W_]*[(\[].*|\W*)",
    re.I,
)
TYPES_WORD = re.compile(r"((pottery|ceramic)[\W_]?)?(type|ware|class)(s|es)?([\W_]?name)?", re.I)
COUNTS_WORD = re.compile(r"(sherd[\W_]?)?(counts?|n|number|freq(uency)?|quantity|qty|sherds)", re.I)
PERCENT = re.compile(r"(?<!\d)%|percent|\bpct\b", re.I)
POTTERY = re.compile(r"plain|decorat|ware|type|sherd|coarse|corrugat|paint|slip|flake|debit", re.I)

_DATES = (
    "date|dates|dating|year|years|yr|age|century|c14|14c|tpq|taq|midpoint|ad|bc|bp|bce|ce|calbp"
    "|calbc|calad|start|end|begin|beginning|from|to|earliest|latest|founded|abandoned"
)
YEARS = re.compile(rf"(.* )?({_DATES})|(date|year|age|start|begin) .*|(start|end)(ad|bc|bp|date)")
"""This and the next two match `words`. They are hints, which the column's numbers must bear out."""

NUMBERING = re.compile(
    rf"(({_THINGS}|cat|catalog|catalogue|inv|inventory|acc|accession|find|bag|lot|museum|record"
    r"|row|serial|ref|object|plan|map) ?)?(nr|no|num|number|code)|(.* )?id|[fou]id|objectid|index"
    r"|catalog|catalogue|inventory|accession|(.* )?(period|phase|stage|horizon)|zone|region|valley"
    rf"|cluster|rank|order|{_THINGS}"
)
MEASURE = re.compile(
    r"(site |floor |excavated )?(area|volume|length|width|height|thickness|distance|elev|alt)( .*)?"
    r"|weight|site size|hectares|.* (cm|mm|km|m 2|m 3|ha|kg|masl)|.* in (m|g)|(.* )?utm( .*)?"
)

_MARK = re.compile(
    r"[=#].*|[^\w]*|[xp]|tr\.?|trace|present|n/?a|n\.?d\.?|null|none|[<>~≈(\[]? ?\d[\d\W_]*",
    re.I,
)
"""What stands in for a count: a tick, a doubt, a missing value or a spreadsheet's error."""

_DAY = re.compile(r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}( [\d:]+)?|\d{3,4} ?[-–/] ?\d{3,4}")


def is_names_title(title: str) -> bool:
    """Whether a first column of numbers under this title holds names."""
    return len(title) < 100 and bool(_NAMES_TITLE.fullmatch(title) or STEPS.fullmatch(title))


def words(title: str) -> str:
    """The words of a title, however they were joined.

    >>> words("StartAD"), words("cat_nr."), words("Weight (g)")
    ('start ad', 'cat nr', 'weight in g')
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[a-zA-Z]{2})(?=\d)|(?<=m)(?=[23])", " ", title[:100])
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"[(\[](?=[mg][)\]])", " in ", spaced).lower()))


def is_text(cells: Sequence[str]) -> bool:
    """Whether most of a column is words, so that it is more than counts with slips among them."""
    filled = {cell: times for cell, times in Counter(cells).items() if cell not in ("", *DASHES)}
    worded = sum(times for cell, times in filled.items() if _is_word(cell))
    return 2 * worded > sum(times for cell, times in filled.items() if cell != "NA")


@lru_cache(maxsize=4096)
def _is_word(cell: str) -> bool:
    return not is_number(cell) and (bool(_DAY.fullmatch(cell)) or not _MARK.fullmatch(cell))
