"""Many graphs at once: which files of a folder or zip are graphs, and which make up a model."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from eigentree.files.folders import Member, is_collection, load_file, members, name_of, path_of
from eigentree.files.graphs.formats import UNREAD, format_of, suffix_of
from eigentree.files.graphs.reading import graph_of
from eigentree.files.repairs import Repairs, excerpt
from eigentree.files.text import numbered, tidy
from eigentree.support import limits
from eigentree.support.arguments import require_type
from eigentree.support.errors import InputError
from eigentree.support.types import Graph
from eigentree.support.uploads import PathOrUpload, Upload

_Folder = tuple[str, ...]


def read_graphs(sources: PathOrUpload | Iterable[PathOrUpload]) -> list[Graph]:
    """Open graph files, folders and zips: in the order given, and by path within each.

    Hidden files and READMEs are passed over. A graph file that cannot be read is an error.
    """
    graphs = []
    with Repairs() as repairs:
        for source, found in _read_all(sources, repairs):
            graphs += [graph for _, graph in found]
            if len(folders := set(_branches([folder for folder, _ in found])) - {""}) > 1:
                with repairs.reading(name_of(source)):
                    for folder in sorted(folders):
                        repairs.note(
                            "The graphs of several subfolders were pooled; if each is a model, "
                            "give each its own name",
                            excerpt(folder),
                        )
    return graphs


def read_models(
    sources: PathOrUpload | Iterable[PathOrUpload], *, loose: str = "uploaded"
) -> dict[str, list[Graph]]:
    """A model for each folder or zip, or for each of its subfolders if several hold graphs.

    A model takes the name of its folder or zip. Single graph files together make the one `loose`.
    """
    require_type(loose, str, "The name of the loose files' model")
    models: dict[tuple[int, str, str], list[Graph]] = {}
    with Repairs() as repairs:
        for index, (source, found) in enumerate(_read_all(sources, repairs)):
            branches = _branches([folder for folder, _ in found])
            split = len(set(branches) - {""}) > 1
            whole = (index, _stem(source)) if is_collection(source) else (-1, loose)
            for branch, (_, graph) in zip(branches, found, strict=True):
                models.setdefault((*whole, tidy(branch) if split else ""), []).append(graph)
    plain = [branch or whole for _, whole, branch in models]
    names = [
        f"{whole}/{branch}" if branch and plain.count(branch) > 1 else branch or whole
        for _, whole, branch in models
    ]
    return dict(zip(numbered(names), models.values(), strict=True))


def _stem(source: PathOrUpload) -> str:
    path = path_of(source.name if isinstance(source, Upload) else str(Path(source).resolve()))
    return tidy(path.stem if path.suffix.lower() == ".zip" else path.name) or "model"


def _branches(folders: list[_Folder]) -> list[str]:
    """For each, the subfolder that it lies in at the first level where they part, or ""."""
    depth = 0
    while len(below := {folder[depth] for folder in folders if folder[depth:]}) == 1:
        depth += 1
    return [folder[depth] if below and folder[depth:] else "" for folder in folders]


def _read_all(
    sources: PathOrUpload | Iterable[PathOrUpload], repairs: Repairs
) -> Iterator[tuple[PathOrUpload, list[tuple[_Folder, Graph]]]]:
    if isinstance(sources, str | os.PathLike | Upload):
        sources = [sources]
    if not isinstance(sources, Iterable):
        raise InputError(f"The files must be given by their paths, not as {sources!r}.")
    parts = 0
    for source in sources:
        found = []
        for folder, upload in _graph_files(source, repairs):
            found.append((folder, graph := graph_of(upload, repairs)))
            parts += len(graph) + graph.number_of_edges()
            what = f"nodes and edges in all, on reaching {upload.name}"
            limits.require_at_most(parts, limits.GRAPH_PARTS, what)
        yield source, found


def _graph_files(source: PathOrUpload, repairs: Repairs) -> Iterator[tuple[_Folder, Upload]]:
    if not is_collection(source):
        yield (), load_file(source)
        return
    everything = members(source)
    formats = [_format(member) for member in everything]
    kinds = set(formats)
    if kinds <= {None}:
        raise InputError(
            f"{name_of(source)}: holds no graph files, such as .gml, .graphml or .csv."
        )
    size = 0
    for member, kind in zip(everything, formats, strict=True):
        wanted = kind is not None or suffix_of(member.name) in UNREAD
        with repairs.reading(member.name):
            if not wanted:
                repairs.note("Passed over, as not a kind of graph file")
            elif kind == "table" and kinds - {"table", None}:
                repairs.note("Read as a graph, although the files beside it have another format")
        if wanted:
            upload = member.load()
            size += len(upload.content)
            what = f"bytes in {name_of(source)} when unpacked"
            limits.require_at_most(size, limits.ARCHIVE_BYTES, what)
            yield member.parts[:-1], upload


def _format(member: Member) -> str | None:
    """KONECT calls its files out.NAME, so only their first line tells them from out.log."""
    if (kind := format_of(member.name)) or not member.parts[-1].lower().startswith("out."):
        return kind
    return "konect" if member.load().content.startswith(b"% ") else None
