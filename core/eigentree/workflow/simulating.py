"""From counts and a study to a result, with the study and its table saved on the way."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path

from eigentree.choice import compare, graph_of, resolve
from eigentree.models import (
    Plan,
    Study,
    family_study,
    make_plan,
    read_study,
    seriated_by,
    seriation_of,
    standard_study,
)
from eigentree.models.study import describe, require_study
from eigentree.reference import read_table, save_table, saved_runs
from eigentree.reference.runner.carrying_on import differences
from eigentree.seriation import order
from eigentree.summaries import Data, Loss
from eigentree.support.atomic import require_writable, write_bytes
from eigentree.support.errors import InputError, collect_warnings, warn
from eigentree.support.progress import Progress, stage
from eigentree.support.types import PathLike
from eigentree.workflow.result import Result, examine
from eigentree.workflow.trying import first_runs, try_out

Steps = Callable[[str, bool], AbstractContextManager[Progress]]
"""Given the name of a step, and whether it counts runs, it shows that step's progress."""


def plan_for(
    data: Data, study: Study | None, runs: int, seed: int, true_positions: bool = False
) -> tuple[Data, Plan]:
    """The data with their graph, and the runs to make for them: by default, the standard study.

    For a graph alone, the default is the study of all the families.
    """
    if data.counts is None:
        graph = graph_of(data)
        return data, make_plan(
            study.like_graph(graph) if study else family_study(graph), runs, seed
        )
    given = data.counts, data.coordinates, data.dates, data.one_site
    if study is None:
        matched = standard_study(*given, true_positions=true_positions)
    else:
        require_study(study)
        matched = study.like(*given, true_positions=true_positions)
    way = dict(data.seriation)
    if "method" not in way:
        way = seriation_of(matched) | way
    plan = make_plan(seriated_by(matched, way) if data.seriation else matched, runs, seed=seed)
    return resolve(replace(data, seriation=way), None), plan


def files_beside(report: PathLike) -> tuple[Path, Path]:
    """Where the table and the study of a report go."""
    folder, stem = Path(report).parent, Path(report).stem
    return folder / f"{stem}-table.parquet", folder / f"{stem}-study.toml"


def from_counts(
    data: Data,
    report: PathLike,
    study: Study | None,
    *,
    runs: int,
    seed: int,
    earliest: str | None,
    true_positions: bool,
    workers: int | None,
    scheduler: str | None,
    steps: Steps,
) -> Result:
    """Whatever can be refused is refused first, and a refusal leaves no file behind."""
    table, study_file = files_beside(report)
    with collect_warnings(warn) as warnings:
        data, plan = plan_for(data, study, runs, seed, true_positions)
        if len(plan.models) < 2:
            raise InputError("The study has one model, and a choice needs at least two.")
        if earliest is not None and data.counts is not None:
            with collect_warnings():
                order(data.counts, earliest=earliest, dates=data.dates, resamples=0)
        text = _study_text(plan.study, study, study_file)
        is_new, first = not table.exists(), first_runs(plan)
        if saved_runs(plan, table) < first.runs:
            with steps("Trying the models", True) as progress, collect_warnings():
                save_table(first, table, workers=workers, scheduler=scheduler, progress=progress)
        try:
            if table.exists():
                try_out(data, plan, read_table(table))
        except InputError:
            if is_new:
                table.unlink()
            raise
    if text and not study_file.exists():
        write_bytes(study_file, text.encode())
    with steps("Simulating", True) as progress:
        save_table(plan, table, workers=workers, scheduler=scheduler, progress=progress)
    with steps("Choosing and checking", False) as progress:
        given = data, read_table(table), Loss(learned=True)
        choice = compare(*given, seed=seed, progress=stage(progress, 0, 2))
        running = {"study": plan.study, "workers": workers, "scheduler": scheduler}
        result = examine(choice, stage(progress, 1, 2), earliest, **running)
    said = (*warnings, *result.warnings)
    return replace(result, warnings=said, table=table, study=study_file if text else None)


def _study_text(matched: Study, given: Study | None, file: Path) -> str:
    """A file that is already there may have been edited by hand, so it is never replaced."""
    try:
        text = matched.to_toml()
    except InputError as error:
        warn(f"The study is not saved beside the report. {error}")
        return ""
    require_writable(file)
    with collect_warnings():
        if file.exists() and (saved := read_study(file)) not in (matched, given):
            raise InputError(
                f"{file}: holds another study{differences(describe(saved), describe(matched))}. "
                "Give the same counts and options as before, or give the report another name."
            )
    return f"# Written by `eigentree analyse`, and matched to its counts.\n\n{text}"
