"""What the sidebar does to the question: uploads, switching models, and the examples."""

from collections.abc import Sequence
from pathlib import PurePath

from eigentree.reference import ReferenceTable, read_table, read_uploads
from eigentree.support import Progress, Upload, collect_warnings, warn
from eigentree_dashboard.state.dataset import Dataset
from eigentree_dashboard.state.examples import EXAMPLES, SAMPLES, example, sample
from eigentree_dashboard.state.exports import LEARNED
from eigentree_dashboard.state.question import Pool, Question
from eigentree_dashboard.state.workspace import Workspace

OWN = "own"
"""Beside the examples' names: the user's data, which stay a click away while one is on show."""
_LEFT = "left question"


def is_table(upload: Upload) -> bool:
    return upload.name.lower().endswith(".parquet") or upload.content.startswith(b"PAR1")


def upload_observed(workspace: Workspace, upload: Upload) -> None:
    def observe(dataset: Dataset) -> None:
        workspace.change(dataset=dataset)

    if is_table(upload):
        upload_table(workspace, upload)
    else:
        workspace.jobs.start("observed", lambda _: Dataset.of_graph(upload), observe)


def upload_table(workspace: Workspace, upload: Upload, shown: Dataset | None = None) -> None:
    """In place of all the loaded models. If it was made for the data `shown`, they are observed."""

    def use(table: ReferenceTable) -> None:
        pool, question = Pool(table), workspace.question
        dataset = shown if shown and not pool.objections(shown) else question.dataset
        workspace.use(pool, dataset=dataset, nulls=False, learned=_loss_for(table, question))
        loaded = f"Loaded the {len(table):,} runs of {upload.name}."
        workspace.notices.show("info", [loaded], "models")

    workspace.jobs.start("table", lambda _: read_table(upload), use)


def _loss_for(table: ReferenceTable, question: Question) -> bool | None:
    """A table that was downloaded under a loss other than the default brings that loss back."""
    learned = table.metadata.get(LEARNED)
    return learned if isinstance(learned, bool) else question.learned


def upload_models(workspace: Workspace, uploads: Sequence[Upload], name: str = "") -> None:
    """`name` is for graph files, or a single zip. Other zips, folders and tables name their own."""
    model = name or PurePath(uploads[0].name).stem

    def read(_: Progress) -> Pool:
        with collect_warnings(warn) as repairs:
            table = read_uploads(model, uploads)
        return Pool(table, dict.fromkeys(table.models, repairs))

    workspace.jobs.start(f"model {model}", read, lambda added: _add(workspace, added))


def _add(workspace: Workspace, added: Pool) -> None:
    question, pool, new = workspace.question, workspace.question.pool, added.table.models
    # An example's simulations match its own counts, and would mislead beside other data.
    before = () if pool.example_for else pool.table.models
    with workspace.attempt("models"):
        if kept := [name for name in before if name not in new]:
            table = ReferenceTable.concat([pool.table.select(kept), added.table])
            added = Pool(table, {**pool.repairs, **added.repairs})
        chosen = tuple(m for m in added.table.models if m in (*question.chosen, *new))
        nulls = question.nulls and bool(question.chosen)  # Alone, they only stood in for models.
        workspace.use(added, chosen=chosen, nulls=nulls, learned=_loss_for(added.table, question))
        if replaced := ", ".join(name for name in new if name in before):
            workspace.notices.show("info", [f"Replaced the earlier {replaced}."], "models")


def toggle_model(workspace: Workspace, name: str) -> None:
    question = workspace.question
    chosen = (m for m in question.pool.table.models if (m in question.chosen) != (m == name))
    workspace.change(chosen=tuple(chosen))


def observations(workspace: Workspace) -> dict[str, Dataset]:
    """All that this tab could observe, by title. Of uploads with one name, the last one used."""
    found = {name: sample(name) for name in SAMPLES}
    for dataset in workspace.datasets:
        title = dataset.graph.name or "Observed graph"
        found[title + " (uploaded)" * (title in SAMPLES and dataset is not sample(title))] = dataset
    return found


def example_on_show(workspace: Workspace) -> str:
    """The name of an example, or `OWN`."""
    question = workspace.question
    if question.start not in EXAMPLES:
        return OWN
    start = example(question.start)
    shipped = (start.dataset, *map(sample, SAMPLES))
    return question.start if question.pool is start.pool and question.dataset in shipped else OWN


def own_question(workspace: Workspace) -> Question | None:
    known = [workspace.address.opening] * (workspace.address.opening.start not in EXAMPLES)
    known += workspace.shelf.values(_LEFT)
    known += [workspace.question] * (example_on_show(workspace) == OWN)
    return known[-1] if known else None


def open_example(workspace: Workspace, name: str) -> None:
    if own := own_question(workspace):
        earlier = next(iter(workspace.shelf.of(_LEFT)), None)
        workspace.shelf.keep(_LEFT, "your data", own, replacing=earlier)
    if question := own if name == OWN else example(name):
        workspace.pose(question)
    if name in EXAMPLES and not EXAMPLES[name].has_runs:
        workspace.view = "Data"
