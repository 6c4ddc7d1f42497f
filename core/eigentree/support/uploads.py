"""A file that arrives as bytes, so that reading it never touches a path."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

from eigentree.support.errors import InputError
from eigentree.support.limits import require_at_most
from eigentree.support.types import PathLike


@dataclass(frozen=True)
class Upload:
    """A file's content. Its name only picks the format and labels messages."""

    name: str
    content: bytes = field(repr=False)


PathOrUpload: TypeAlias = PathLike | Upload


def load(source: PathOrUpload, limit: int) -> Upload:
    """The content of `source`, refused unread if it has more than `limit` bytes."""
    if isinstance(source, Upload):
        require_at_most(len(source.content), limit, f"bytes in {source.name}")
        return source
    path = Path(source)
    try:
        require_at_most(path.stat().st_size, limit, f"bytes in {path}")
        with path.open("rb") as file:
            # A pipe or a device reports no size, so the read itself is bounded too.
            content = file.read() if path.is_file() else file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error
    return load(Upload(str(path), content), limit)
