"""XML, within the limits."""

import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from eigentree.support import limits
from eigentree.support.errors import InputError

_DECLARED = re.compile(
    rb"""\s*+<\?xml[^<>]*?encoding\s*+=\s*+["'](?!utf-?(?:8|16|32)|(?:us-)?ascii)([-\w.:]{1,40})""",
    re.I,
)


def declared_text(content: bytes) -> str | None:
    """The text of XML that names an encoding other than Unicode's."""
    if not (declared := _DECLARED.match(content)):
        return None
    try:
        # Encoding it again shows up half characters, which some codecs let through.
        return content.decode(declared[1].decode()).encode().decode()
    except (LookupError, UnicodeError) as error:
        message = f"The file cannot be read as {declared[1].decode()}, as it declares."
        raise InputError(f"{message} Save it as UTF-8.") from error


def xml_tree(text: str) -> Element:
    """The document without namespaces, which writers often omit or get wrong."""
    builder = TreeBuilder()
    depth = elements = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, elements
        depth += 1
        elements += 1
        limits.require_at_most(depth, limits.NESTING, "levels of tags")
        limits.require_at_most(elements, limits.XML_TAGS, "tags")
        builder.start(tag.rpartition(":")[2], attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag.rpartition(":")[2])

    def refuse_definitions(*_: object) -> None:
        raise InputError("XML that defines entities or default attributes of its own is not read.")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse_definitions
    document = text.lstrip()
    try:
        parser.Parse(document, True)
    except expat.ExpatError as error:
        line = error.lineno + text.count("\n", 0, len(text) - len(document))
        raise InputError(f"Line {line}: bad XML ({expat.ErrorString(error.code)}).") from error
    return builder.close()
