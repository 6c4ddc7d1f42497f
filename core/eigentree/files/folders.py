"""The files in a folder or a zip, in a stable order and within the limits."""

import gzip
import hashlib
import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath

from eigentree.support import limits
from eigentree.support.errors import InputError
from eigentree.support.uploads import PathOrUpload, Upload, load

_CLUTTER = re.compile(
    r"\..*|~\$.*|__macosx|thumbs\.db|desktop\.ini|icon\r|read[-_ ]?me.*|licen[cs]e(\..*)?", re.I
)


@dataclass(frozen=True)
class Member:
    """A file that is read only on demand. `parts` is its path within the folder or zip."""

    name: str
    parts: tuple[str, ...]
    size: int
    load: Callable[[], Upload]


def name_of(source: PathOrUpload) -> str:
    if not isinstance(source, Upload | str | os.PathLike):
        raise InputError(f"A file must be given by its path, not as a {type(source).__name__}.")
    return source.name if isinstance(source, Upload) else str(source)


def path_of(name: str) -> PurePosixPath:
    return PurePosixPath(name.replace("\\", "/").encode(errors="replace").decode())


def _is_folder(source: PathOrUpload) -> bool:
    # Unlike Path.is_dir, this never raises.
    return not isinstance(source, Upload) and os.path.isdir(name_of(source))  # noqa: PTH112


def is_collection(source: PathOrUpload) -> bool:
    return _is_folder(source) or name_of(source).lower().endswith(".zip")


def members(source: PathOrUpload) -> list[Member]:
    """What a folder or zip holds at any depth, but for hidden files and READMEs."""
    name = name_of(source)
    found: list[Member] = []
    size = 0
    try:
        for member in _walk(Path(name), (), set()) if _is_folder(source) else _unzip(source):
            found.append(member)
            size += member.size
            limits.require_at_most(len(found), limits.ARCHIVE_FILES, f"files in {name}")
            limits.require_at_most(size, limits.ARCHIVE_BYTES, f"bytes in {name} when unpacked")
    except OSError as error:
        raise InputError(f"{error.filename}: cannot be read ({error.strerror}).") from error
    return sorted(found, key=lambda member: member.parts)


def content_hash(source: PathOrUpload) -> str:
    """The SHA-256 of a file or, for a folder, of a listing of its files' hashes and paths."""
    if not _is_folder(source):
        return hashlib.sha256(load(source, limits.ARCHIVE_BYTES).content).hexdigest()
    listing = "".join(
        f"{content_hash(member.name)}  {'/'.join(member.parts)}\n" for member in members(source)
    )
    return hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()


def _walk(folder: Path, parts: tuple[str, ...], seen: set[Path]) -> Iterator[Member]:
    limits.require_at_most(len(parts), limits.NESTING, f"levels of folders in {folder}")
    # A link may lead back to a folder already walked.
    if (real := folder.resolve()) in seen:
        return
    seen.add(real)
    for path in sorted(folder.iterdir()):
        if _CLUTTER.fullmatch(path.name):
            continue
        if path.is_dir():
            yield from _walk(path, (*parts, path.name), seen)
        elif path.is_file():
            size = path.stat().st_size
            yield Member(str(path), (*parts, path.name), size, partial(load_file, path))
        else:
            raise InputError(f"{path}: cannot be read (a broken link, or not a regular file).")


def _unzip(source: PathOrUpload) -> Iterator[Member]:
    upload = load(source, limits.ARCHIVE_BYTES)
    archive = open_zip(upload)

    def unpacked(entry: zipfile.ZipInfo, name: str) -> Upload:
        return load_file(Upload(name, unpack(archive, entry, name, limits.FILE_BYTES)))

    for entry in archive.infolist():
        path = entry.filename.replace("\\", "/")
        parts = tuple(part for part in path.split("/") if part not in ("", ".", ".."))
        limits.require_at_most(
            len(parts) - 1, limits.NESTING, f"levels of folders in {upload.name}"
        )
        if parts and not path.endswith("/") and not any(map(_CLUTTER.fullmatch, parts)):
            name = "/".join((upload.name, *parts))
            yield Member(name, parts, entry.file_size, partial(unpacked, entry, name))


def load_file(source: PathOrUpload) -> Upload:
    """One file's content, unpacked if it is gzipped. No more than the limit is read or inflated."""
    upload = load(source if isinstance(source, Upload) else name_of(source), limits.FILE_BYTES)
    if not upload.content.startswith(b"\x1f\x8b"):
        return upload
    with _unzipping(upload.name), gzip.open(io.BytesIO(upload.content)) as file:
        content = file.read(limits.FILE_BYTES + 1)
    if len(content) > limits.FILE_BYTES:
        most = f"the limit is {limits.FILE_BYTES:,}"
        raise InputError(f"Too many bytes in {upload.name} when unpacked: {most}.")
    return Upload(upload.name, content)


def open_zip(upload: Upload) -> zipfile.ZipFile:
    # Opening makes an object for every entry, so they are counted first, by their signature.
    entries = upload.content.count(b"PK\x01\x02")
    limits.require_at_most(entries, limits.ARCHIVE_FILES, f"files in {upload.name}")
    with _unzipping(upload.name):
        return zipfile.ZipFile(io.BytesIO(upload.content))


def unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str, limit: int) -> bytes:
    """One entry. No more is inflated than it declares, and no more is declared than `limit`."""
    limits.require_at_most(entry.file_size, limit, f"bytes in {name} when unpacked")
    if entry.flag_bits & 1:
        raise InputError(f"{name}: is locked with a password.")
    # Python inflates the other methods without any bound.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{name}: uses an unusual compression. Zip it again with Deflate.")
    with _unzipping(name), archive.open(entry) as file:
        return file.read(entry.file_size + 1)


@contextmanager
def _unzipping(name: str) -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        gzip.BadGzipFile,
        zlib.error,
        EOFError,
        NotImplementedError,
        OverflowError,
        ValueError,
    ) as error:
        raise InputError(f"{name}: the zip is damaged ({error}).") from error
