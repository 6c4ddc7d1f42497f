"""The report: one HTML file with no script and no outside link. It only shows a result."""

import base64
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from pathlib import PurePath

from markupsafe import Markup

from eigentree.checks import CHECKS
from eigentree.choice import graph_of, parameter_posteriors
from eigentree.figures import model_colours, result_figures, svg
from eigentree.figures.parts import check_parts, templates
from eigentree.files import reading_of
from eigentree.models.records import records_of
from eigentree.reference import shareable
from eigentree.report.exports import losses_csv, zipped
from eigentree.report.methods import methods, model_table, references
from eigentree.report.provenance import Input, exported_inputs, versions
from eigentree.report.repeating import instructions, shell_line
from eigentree.support.progress import Progress
from eigentree.support.resources import asset
from eigentree.workflow import Result

_MOST_EMBEDDED_BYTES = 20_000_000
_MOST_EMBEDDED_LOSSES = 100_000
_SHEETS = ("style.css", "parts.css", "report.css")


def report_files(
    result: Result,
    progress: Progress,
    inputs: list[Input] | None = None,
    command: Sequence[str] | None = None,
    warnings: Sequence[str] = (),
    *,
    colours: Mapping[str, str] | None = None,
    true_positions: bool = False,
) -> dict[str, bytes]:
    """The contents of "report.html", and of the "figures.zip" that it encloses.

    `warnings` are those from reading the `inputs`, which by default are exported afresh.
    `command` holds the words of the one that reads them, unless that is `eigentree report`.
    """
    choice, data, table = result.choice, result.choice.data, result.choice.table
    inputs = inputs or exported_inputs(choice, true_positions)
    colours = model_colours(table.models, colours)
    figures, drawn = result_figures(result, colours), dict[str, Markup]()
    for done, plots in enumerate(figures.values()):
        progress(done, len(figures))
        drawn |= {name: svg(plot) for name, plot in plots.items()}
    files = {"figures.zip": zipped({f"{name}.svg": one for name, one in drawn.items()})}
    if len(table) <= _MOST_EMBEDDED_LOSSES:
        files["losses.csv"] = losses_csv(choice)
    files |= {one.name: one.content for one in inputs if one.content is not None}
    owners = [choice, result.found.get("order"), *result.estimates.values()]
    placed = {warning for one in owners if one is not None for warning in one.warnings}
    others = dict.fromkeys(w for w in (*warnings, *result.warnings) if w not in placed)
    reading, paragraphs = reading_of(data.counts), methods(result)
    metadata = table.metadata if true_positions else shareable(table.metadata, always=True)
    html = templates.get_template("report.html").render(
        result=result,
        choice=choice,
        graph=graph_of(data),
        subject=PurePath(reading.file).name if reading else graph_of(data).name or "a graph",
        checks=[one for one in CHECKS if one.name in {**result.found, **result.missing}],
        parameter_posteriors=parameter_posteriors(choice),
        colours=colours,
        plots=figures,
        drawn=drawn,
        check_parts=check_parts,
        reading=reading,
        selection=shell_line(reading.selection.arguments()) if reading else "",
        other_warnings=[_without_folders(warning, inputs) for warning in others],
        models=model_table(table),
        methods=paragraphs,
        references=references(paragraphs, table),
        instructions=instructions(result, inputs, command, true_positions),
        inputs=inputs,
        own_simulator=any("simulator" in record.keys for record in records_of(table)),
        files={
            name: base64.b64encode(content).decode()
            for name, content in files.items()
            if len(content) <= _MOST_EMBEDDED_BYTES
        },
        metadata=json.dumps(metadata, ensure_ascii=False) if metadata else "",
        versions=versions(),
        today=date.today(),
        style=Markup("".join(asset(name).read_text("utf-8") for name in _SHEETS)),
    )
    # A file's name need not be valid text.
    return {"report.html": html.encode(errors="replace"), "figures.zip": files["figures.zip"]}


def _without_folders(text: str, inputs: Iterable[Input]) -> str:
    for folder in sorted({one.folder for one in inputs} - {"", "."}, key=len, reverse=True):
        text = text.replace(folder + os.sep, "")
    return text
