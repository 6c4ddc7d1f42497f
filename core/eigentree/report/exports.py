"""The losses and the figures of a result, as files of their own."""

import io
import zipfile
from collections.abc import Mapping

from markupsafe import Markup

from eigentree.choice import ModelChoice
from eigentree.figures import Plot, model_colours, result_figures, svg
from eigentree.files import csv_text
from eigentree.support.progress import Progress
from eigentree.workflow import Result

Drawings = Mapping[str, Mapping[str, tuple[Plot, Markup]]]
"""By the part of a report and by file name, each plot and its SVG."""


def drawings(
    result: Result, progress: Progress, colours: Mapping[str, str] | None = None
) -> Drawings:
    figures = result_figures(result, model_colours(result.choice.table.models, colours))
    drawn = {}
    for done, (part, plots) in enumerate(figures.items()):
        progress(done, len(figures))
        drawn[part] = {name: (plot, svg(plot)) for name, plot in plots.items()}
    return drawn


def losses_csv(choice: ModelChoice) -> bytes:
    return csv_text(choice.losses().reset_index()).encode()


def figures_zip(drawn: Drawings) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for part in drawn.values():
            for name, (_, drawing) in part.items():
                archive.writestr(f"{name}.svg", str(drawing))
    return buffer.getvalue()
