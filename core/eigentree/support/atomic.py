"""Writing a file so that it is either whole or untouched, even after a power cut."""

import os
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from eigentree.support.errors import InputError, either
from eigentree.support.types import PathLike


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Turn the system's refusal of anything done in the block into an error that names `path`."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written ({error.strerror or error}).") from error


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` if the block succeeds.

    A link is written through, as a shell would.
    """
    with writing(path), _scratch_beside(path) as (scratch, target):
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file.fileno())
        scratch.replace(target)
        with suppress(OSError):  # Windows cannot open a folder, and has no need to.
            folder = os.open(target.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)


def write_bytes(path: PathLike, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def require_writable(path: PathLike, endings: Sequence[str] = ()) -> None:
    """Refuse an output before the slow work that would fill it, as one with other `endings`.

    With "" among them, the name may have no ending.
    """
    if endings and Path(path).suffix.lower() not in endings:
        raise InputError(f"{path}: end the name in {either(filter(None, endings))}.")
    with writing(path), _scratch_beside(path) as (scratch, _):
        scratch.touch()


@contextmanager
def _scratch_beside(path: PathLike) -> Iterator[tuple[Path, Path]]:
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        folder = target.parent if Path(path).is_symlink() else Path(path).parent
        raise InputError(f"{path}: the folder {folder} does not exist.")
    with suppress(FileNotFoundError):
        target.stat()  # Fails on a name that is too long, and on a loop of links.
    if target.is_dir():
        raise InputError(f"{path}: cannot be written, because it is a folder.")
    scratch = target.parent / f".{target.name[:40]}.{uuid.uuid4().hex[:8]}.tmp"
    try:
        yield scratch, target
    finally:
        with suppress(OSError):
            scratch.unlink()
