"""The two calls that end in a report on disk."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from eigentree.choice import (
    DEFAULT_ACCEPTANCE,
    Acceptance,
    LossLike,
    ModelChoice,
    Observed,
    compare,
)
from eigentree.models import Study
from eigentree.reference import ReferenceTable
from eigentree.report.page import report_files
from eigentree.summaries import Data
from eigentree.support.arguments import whole
from eigentree.support.atomic import require_writable, write_bytes
from eigentree.support.errors import InputError
from eigentree.support.progress import Progress, silent, stage
from eigentree.support.types import PathLike
from eigentree.workflow import Result, examine, from_counts

ENDINGS = (".html", ".htm", "")


def write_report(
    observed: Observed,
    table: ReferenceTable,
    loss: LossLike = None,
    acceptance: Acceptance = DEFAULT_ACCEPTANCE,
    *,
    path: PathLike,
    counts: pd.DataFrame | None = None,
    seriation: Mapping[str, Any] | None = None,
    earliest: str | None = None,
    true_positions: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> ModelChoice:
    """Choose a model, run every check, and save it all with the inputs as one HTML file.

    `observed` is a graph, a frame of counts or `Data`. Beside a graph, the `counts` behind it and
    the options of `seriate` may be given apart. `earliest` gives the order its direction. The file
    holds only the sites' layout, unless you ask for their `true_positions`.
    """
    require_writable(path, ENDINGS)
    if isinstance(observed, pd.DataFrame | Data) and counts is not None:
        raise InputError("The counts are given twice. Give counts= only beside a graph.")
    if isinstance(observed, pd.DataFrame):
        observed = Data(counts=observed)
    data = observed if isinstance(observed, Data) else Data(observed, counts)
    data = replace(data, seriation=seriation or data.seriation)
    choice = compare(data, table, loss, acceptance, whole(seed, "seed"), stage(progress, 0, 3))
    result = examine(choice, stage(progress, 1, 3), earliest)
    files = report_files(result, stage(progress, 2, 3), true_positions=true_positions)
    write_bytes(path, files["report.html"])
    return result.choice


def analyse(
    counts: pd.DataFrame,
    path: PathLike,
    *,
    coordinates: pd.DataFrame | None = None,
    dates: pd.DataFrame | pd.Series[Any] | None = None,
    one_site: bool = False,
    study: Study | None = None,
    runs: int = 1000,
    seriation: Mapping[str, Any] | None = None,
    earliest: str | None = None,
    true_positions: bool = False,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Result:
    """Seriate `counts`, simulate to match, choose, estimate, check, and write the report to `path`.

    Without a `study`, the standard one asks how communities were in contact and how potters chose.
    `coordinates`, `dates`, `one_site` and `seriation` are as for `Data`, and `earliest` gives the
    order its direction. The files hold only the sites' layout, unless `true_positions`.

    The matched study and its table are left beside the report, and the same call carries on after
    an interruption. `progress` starts afresh for the first runs, for all runs, and for the checks.
    """
    require_writable(path, ENDINGS)
    result = from_counts(
        Data(None, counts, coordinates, seriation or {}, dates, one_site),
        path,
        study,
        runs=runs,
        seed=seed,
        earliest=earliest,
        true_positions=true_positions,
        workers=workers,
        scheduler=scheduler,
        steps=lambda *_: nullcontext(progress),
    )
    files = report_files(result, progress, true_positions=true_positions)
    write_bytes(path, files["report.html"])
    return replace(result, path=Path(path))
