"""The losses and the main figures of a model choice, as files of their own."""

import io
import zipfile
from collections.abc import Mapping

from markupsafe import Markup

from eigentree.choice.rejection import ModelChoice, scores_of
from eigentree.figures import plots
from eigentree.figures.graph import graph_svg
from eigentree.files import csv_text


def losses_csv(choice: ModelChoice) -> bytes:
    return csv_text(choice.losses().reset_index()).encode()


def main_figures(choice: ModelChoice, colours: plots.Colours) -> dict[str, Markup]:
    scores = scores_of(choice)
    row = int(scores.nearest(1)[0])
    return {
        "observed": graph_svg(scores.observed),
        "nearest": graph_svg(scores.table.graph(row), colours[scores.table.model(row)]),
        "spectra": plots.spectra_plot(choice, colours),
        "losses": plots.losses_plot(choice, colours),
        "posteriors": plots.posterior_plot(choice, colours),
    }


def figures_zip(figures: Mapping[str, Markup]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, svg in figures.items():
            archive.writestr(f"{name}.svg", str(svg))
    return buffer.getvalue()
