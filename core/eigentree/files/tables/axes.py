"""Which two columns are coordinates, and whether they are in degrees."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eigentree.files.repairs import Repairs, excerpt
from eigentree.support.errors import InputError

_LONGITUDE = "lon|long|lng|longitud(?:e|es|ine)?|l(?:ä|ae)ngengrad|lengtegraad|долгота|经度|経度"
_LATITUDE = "lat|latitud(?:e|es|ine)?|breitengrad|breedtegraad|широта|纬度|緯度"
_EAST, _NORTH = "eastings?|east|rechts|ost|este?", "northings?|north|hoch|nord|norte"
_PAIRS = (("x", "y"), (_EAST, _NORTH), ("e", "n"), (_LONGITUDE, _LATITUDE))
_DECORATION = re.compile(
    r"[(\[].*|(utm|wgs|nad|epsg|etrs|zone)[\W_]?(\d+([ns](?![a-z]))?)?|coord(inate)?s?|point|site"
    r"|grid|osgb|bng|gps|decimal|deg(rees)?|dd|dms|wert|(?<=\w\w\w)[\W_]+([dnsew]|grad\w*)$"
    r"|(?<=lat)d$|(?<=lon)d$|(?<=long)d$|[\W_]k?m$|[\W_]"
)
SAYS_DEGREES = re.compile(rf"°|deg|wgs|{_LONGITUDE}|{_LATITUDE}", re.I)
SAYS_FLAT = re.compile(r"utm|osgb|bng|met(re|er)|(?<![a-z])k?m(?![a-z])|ing|wert", re.I)
_SAYS_PLACE = re.compile(r"coord|epsg|gps|grid", re.I)
_NAMED = {
    "x": re.compile(rf"(?<![^\W\d_])({_LONGITUDE}|{_EAST}|länge)(wert)?(?![^\W\d_])"),
    "y": re.compile(rf"(?<![^\W\d_])({_LATITUDE}|{_NORTH}|breite)(wert)?(?![^\W\d_])"),
}


class Axes(NamedTuple):
    x: int
    y: int


def titled_axes(titles: Sequence[str]) -> Iterator[Axes]:
    """Each pair of columns whose titles are those of coordinates."""
    keys = [_DECORATION.sub("", title[:100].lower()) for title in titles]
    for pair in _PAIRS:
        across, up = ([i for i, key in enumerate(keys) if re.fullmatch(a, key)] for a in pair)
        yield from map(Axes, across, up)


def axis_named(title: str) -> str | None:
    """Whether the title says east ("x") or north ("y"). Some grids call the northing X."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", title[:100]).lower()
    named = [axis for axis, word in _NAMED.items() if word.search(spaced)]
    return named[0] if len(named) == 1 else None


def speaks_of_place(title: str) -> bool:
    """Whether the title of an axis is more than a letter, which a type could have for a name."""
    return any(says.search(title) for says in (SAYS_DEGREES, SAYS_FLAT, _SAYS_PLACE))


def on_globe(x: float, y: float) -> bool:
    return -180 <= x <= 360 and abs(y) <= 90


def in_degrees(
    titles: tuple[str, str],
    points: Sequence[tuple[float, float]],
    units: str | None,
    repairs: Repairs,
) -> bool:
    """As the user says, or else as the titles do, so long as the numbers can be degrees."""
    beyond = [point for point in points if not on_globe(*point)]
    place = " and ".join(map(excerpt, titles))
    titled = not units and all(map(SAYS_DEGREES.search, titles))
    # Numbers that are mostly far too large are a grid under wrong titles. Any others are a slip.
    grid = titled and 2 * sum(max(map(abs, point)) > 360 for point in points) >= len(points)
    if beyond and not grid and (titled or units == "degrees"):
        raise InputError(
            f"{beyond[0][0]:.9g}, {beyond[0][1]:.9g} in {place} is no longitude and latitude. "
            "Correct it or, if the columns are swapped, give them in order with --xy X,Y. For a "
            "flat grid, use --units metres."
        )
    if grid:
        repairs.note("The coordinates are too large for degrees, and were taken as a grid", place)
    elif not (units or titled or beyond or all(map(SAYS_FLAT.search, titles))):
        repairs.note(
            "The coordinates were taken as a flat grid, but are small enough to be degrees; "
            "say which with --units degrees or --units metres",
            place,
        )
    return units == "degrees" or (titled and not grid)
