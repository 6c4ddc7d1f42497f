"""Spends further runs where one model's posterior lies, and hands on each round as it ends."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from eigentree.choice import Estimates, estimate
from eigentree.support import Progress
from eigentree_dashboard.state.jobs import Activity
from eigentree_dashboard.state.workspace import Workspace

_JOB = "refine"
_FEWEST_RUNS, _MOST_RUNS = 200, 5_000


def runs_to_refine(workspace: Workspace) -> int:
    return min(max(2 * workspace.question.pool.runs, _FEWEST_RUNS), _MOST_RUNS)


def refine(workspace: Workspace, model: str, show: Callable[[list[Estimates]], None]) -> None:
    """After each round, `show` gets all so far."""
    dataset, table = workspace.question.dataset, workspace.question.pool.table
    runs, first, rounds = runs_to_refine(workspace), table, list[Estimates]()

    def work(progress: Progress) -> None:
        estimate(dataset.data, first, of=model, refine=runs, each_round=ended, progress=progress)

    def ended(found: Estimates) -> None:
        workspace.jobs.on_page(partial(arrived, found))

    def undisturbed() -> bool:
        question = workspace.question
        return question.dataset is dataset and question.pool.table is table

    def arrived(found: Estimates) -> None:
        nonlocal table
        if undisturbed():
            pool, table = workspace.question.pool, found.table
            rounds.append(found)
            show(rounds)
            if table is not pool.table:
                grown = replace(pool, table=table, unrefined=pool.unrefined or first)
                pool = workspace.shelve(grown)
            workspace.change(pool=pool)

    def report(done: int, total: int) -> None:
        workspace.refining = Activity(f"{done:,} of {total:,} runs", done, total)
        if not undisturbed():
            stop(workspace)

    workspace.refining, end = Activity("Starting"), partial(stop, workspace)
    workspace.jobs.start(_JOB, work, lambda _: end(), progress=report, failed=end, quiet=True)


def stop(workspace: Workspace) -> None:
    """The rounds that have ended stay in the table."""
    workspace.jobs.cancel(_JOB)
    workspace.refining = None
    workspace.param.trigger("choice")
