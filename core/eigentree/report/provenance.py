"""Where a report's inputs came from, and the command that makes the report again."""

import hashlib
import platform
import shlex
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from eigentree.checks.analysis import Analysis
from eigentree.choice.acceptance import DEFAULT_QUANTILE
from eigentree.files import content_hash, csv_text, graph_bytes
from eigentree.reference.parquet import table_bytes

_PACKAGES = ("eigentree", "numpy", "scipy", "numba", "networkx", "pandas", "scikit-learn")
_SERIATION_OPTIONS = ("method", "confidence", "threshold")


@dataclass(frozen=True)
class Input:
    """A file that the command reads. One that exists nowhere else brings its `content`."""

    words: tuple[str, ...]
    """How the command names it."""
    name: str
    sha256: str
    content: bytes | None = None


def file_inputs(
    observed: Path,
    models: list[tuple[str, Path]],
    tables: list[Path],
    null: bool,
    counts: Path | None,
    sheet: str | None,
) -> list[Input]:
    """The inputs of an analysis that was made from the user's own files."""

    def named(path: Path, *words: str) -> Input:
        return Input(words, str(path), content_hash(path))

    inputs = [named(observed, str(observed))]
    inputs += [named(path, "--model", f"{name}={path}") for name, path in models]
    inputs += [named(path, "--table", str(path)) for path in tables]
    if null:
        inputs.append(Input(("--null",), "random trees", "none: made afresh from a fixed seed"))
    if counts:
        inputs.append(
            named(counts, "--counts", str(counts), *(["--sheet", sheet] if sheet else []))
        )
    return inputs


def exported_inputs(analysis: Analysis) -> list[Input]:
    """The inputs of an analysis that was made in memory, as files."""
    files = [
        ((), "observed.graphml", graph_bytes(analysis.observed, ".graphml")),
        (("--table",), "table.parquet", table_bytes(analysis.table)),
    ]
    if analysis.counts is not None:
        counts = csv_text(analysis.counts.rename_axis("assemblage").reset_index())
        files.append((("--counts",), "counts.csv", counts.encode()))
    return [
        Input((*flag, name), name, hashlib.sha256(content).hexdigest(), content)
        for flag, name, content in files
    ]


def command(analysis: Analysis, inputs: list[Input]) -> str:
    """It spells out every setting, so that it does not rely on a release's defaults."""
    loss, acceptance = analysis.loss, analysis.acceptance
    words = ["eigentree", "report", *(word for one in inputs for word in one.words)]
    words += ["--spectrum", loss.spectrum] + ["--weighted"] * loss.weighted
    if loss.spectrum != "heat":
        words += ["--trim", str(loss.trim), "--end", loss.end]
    if acceptance.tolerance is None:
        words += ["--quantile", str(acceptance.quantile or DEFAULT_QUANTILE)]
    else:
        words += ["--tolerance", str(acceptance.tolerance)]
    for model, weight in acceptance.priors.items():
        words += ["--prior", f"{model}={weight}"]
    for option in _SERIATION_OPTIONS:
        if option in analysis.seriation:
            words += [f"--{option}", str(analysis.seriation[option])]
    return shlex.join([*words, "--seed", str(analysis.seed), "-o", "report.html"])


def versions() -> dict[str, str]:
    return {name: version(name) for name in _PACKAGES} | {"Python": platform.python_version()}
