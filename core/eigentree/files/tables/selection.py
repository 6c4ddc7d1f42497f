"""What the user says a table is, and which rows and columns those words pick out."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any

from eigentree.files.text import tidy
from eigentree.support.arguments import require_type, whole
from eigentree.support.errors import InputError, unknown

_CHOICES = {
    "repeats": ("add", "keep"),
    "units": ("degrees", "metres"),
    "dates_run": ("forward", "back"),
}
_LISTS = ("types", "drop", "keep")
_FORMS = {"long": "NAME,TYPE,COUNT", "xy": "X,Y"}


@dataclass(frozen=True, kw_only=True)
class Selection:
    """How to read a table of counts. Each field is the command-line option of its name.

    A column is given by its title or as "column 3", and a row by its name or as "line 7".
    Whatever is left unsaid is worked out from the table.
    """

    sheet: str | None = None
    transpose: bool = False
    """The file has a row per type. All that follows then refers to the table as turned."""
    header: int | None = None
    """The line that holds the titles, counted from 1."""
    no_header: bool = False
    names: str | None = None
    """The column of the assemblages' names, or "none" to name them by their lines."""
    types: tuple[str, ...] = ()
    """The only columns to count: titles, or ranges as "FIRST..LAST"."""
    drop: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    """Rows and columns to count, however much they look like totals or something else."""
    min_sherds: int = 0
    long: tuple[str, ...] | None = None
    """With a row per assemblage and type: the columns of the name, the type and the count."""
    repeats: str | None = None
    """For rows or columns that share a name: "add" them, or "keep" them apart."""
    xy: tuple[str, ...] | None = None
    """The columns of the coordinates: the easting or longitude, then the other."""
    units: str | None = None
    """Those of the coordinates: "degrees", or "metres" for any flat grid."""
    dates: str | None = None
    """The column of dates, depths or phases, or two as "FIRST,LAST". The names may serve."""
    one_site: bool = False
    """The rows are the phases or levels of one community: in order of time, but for `dates`."""
    dates_run: str | None = None
    """Whether higher dates, or without any later rows, go "forward" or "back" in time."""

    def __post_init__(self) -> None:
        def settle(field: str, value: object) -> None:
            object.__setattr__(self, field, value)

        for field in ("sheet", "names", "dates", *_CHOICES):
            if (value := getattr(self, field)) is not None:
                require_type(value, str, field)
                if value not in _CHOICES.get(field, (value,)):
                    raise unknown(f"value of {_option(field)}", value, _CHOICES[field])
        for field in ("transpose", "no_header", "one_site"):
            require_type(getattr(self, field), bool, field)
        for field in _LISTS:
            settle(field, _words(getattr(self, field), field))
        for field, form in _FORMS.items():
            if (value := getattr(self, field)) is not None:
                settle(field, _words(value.split(",") if isinstance(value, str) else value, field))
                if len(getattr(self, field)) != len(form.split(",")):
                    raise InputError(f"--{field} takes the columns {form}, not {value!r}.")
        settle("min_sherds", whole(self.min_sherds, "--min-sherds"))
        if self.header is not None:
            settle("header", whole(self.header, "--header", 1))
        if self.header and self.no_header:
            raise InputError("--header and --no-header cannot be used together.")
        if self.dates_run and not (self.dates or self.one_site):
            raise InputError("--dates-run needs --dates or --one-site.")
        if self.long and self.names is not None:
            raise InputError("--long already gives the column of names, so leave out --names.")

    def keywords(self) -> dict[str, Any]:
        """The fields that say anything."""
        given = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in given if value != field.default}

    def arguments(self) -> list[str]:
        """The same selection, as the words of a command.

        >>> Selection(types=["N2c..A2e"], no_header=True).arguments()
        ['--no-header', '--types', 'N2c..A2e']
        """
        words = []
        for field, value in self.keywords().items():
            option = _option(field)
            if value is True:
                words.append(option)
            elif field in _LISTS:
                words += [word for item in value for word in (option, item)]
            else:
                words += [option, ",".join(value) if field in _FORMS else str(value)]
        return words


def _option(field: str) -> str:
    return f"--{field.replace('_', '-')}"


def _words(value: object, field: str) -> tuple[str, ...]:
    if value is None:
        return ()
    items = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
    for item in items:
        require_type(item, str, f"Each of {field}")
    return tuple(map(str, items))


EVERYTHING = Selection()


def position(word: str, unit: str) -> int | None:
    """The number in "column 3" or "line 7"."""
    found = re.fullmatch(rf"{unit} ?(\d{{1,9}})", word.strip(), re.I)
    return int(found[1]) if found else None


def matches(word: str, titles: Sequence[str]) -> list[int]:
    """Where `word` stands among `titles`, or the columns that it gives by position or range."""
    word = tidy(word)
    if exact := [index for index, title in enumerate(titles) if title == word != ""]:
        return exact
    if (column := position(word, "column")) is not None:
        return [column - 1] if 0 < column <= len(titles) else []
    # A title may itself end in a point, so each place where the range could be cut is tried.
    for cut in list(re.finditer(r"(?=\.\.)", word))[:4]:
        first, last = word[: cut.start()], word[cut.start() + 2 :]
        if ".." not in first + " " + last:
            starts, stops = matches(first, titles), matches(last, titles)
            if starts and stops:
                return list(range(min(starts + stops), max(starts + stops) + 1))
    return []


def one_column(word: str, titles: Sequence[str], option: str) -> int:
    """The column that `option` names. Here a bare number can only be a position."""
    found = matches(word, titles) or matches(f"column {word}", titles)
    if not found:
        raise not_found("column", word, titles, option)
    if len(found) > 1:
        raise InputError(
            f"{option} {word}: several columns have that title. Give one by its position, "
            f'such as "column {found[0] + 1}".'
        )
    return found[0]


def date_columns(selection: Selection, titles: Sequence[str]) -> list[int]:
    if not (word := selection.dates):
        return []
    parts = [word] if matches(word, titles) else word.split(",")
    if len(parts) > 2:
        raise InputError(f"--dates takes one column, or two as FIRST,LAST, not {word!r}.")
    return [one_column(part, titles, "--dates") for part in parts]


def several_columns(words: Sequence[str], titles: Sequence[str], option: str) -> list[int]:
    found: list[int] = []
    for word in words:
        for part in [word] if matches(word, titles) else word.split(","):
            if not (columns := matches(part, titles)):
                wrong = next((end for end in part.split("..") if not matches(end, titles)), part)
                raise not_found("column", wrong, titles, option)
            found += columns
    return found


def not_found(what: str, word: str, known: Iterable[str], option: str) -> InputError:
    return InputError(f"{option}: {unknown(what, word, dict.fromkeys(filter(None, known)))}")


def word_for(titles: Sequence[str], column: int) -> str:
    """The plainest way to give that column and no other."""
    title = str(titles[column])
    plain = title and "," not in title and ".." not in title and titles.count(title) == 1
    return title if plain else f"column {column + 1}"


def typed(word: str) -> str:
    """`word` for advice on what to type. Double quotes work in every shell."""
    return word if re.fullmatch(r"[\w.,/][-\w.,/]*", word) else f'"{word[:60]}"'
