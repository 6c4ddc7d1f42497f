"""Which plots go with each part of a result, in the dashboard and the report alike."""

from collections.abc import Mapping
from typing import Any

from eigentree.choice import Fit, ModelChoice, graph_of
from eigentree.figures import check_plots, estimate_plots, summary_plots
from eigentree.figures.choice_plots import data_figures, losses_plot, posterior_plot
from eigentree.figures.palette import Colours
from eigentree.figures.plot import Plot
from eigentree.figures.seriation.beside import fit_diagrams
from eigentree.figures.seriation.together import seriation_figures
from eigentree.seriation import on_map
from eigentree.workflow import Result

_PLACES = (
    "Each observed summary (the upright line) against each model's runs: their median, middle half "
    "and middle 95%. A model whose bar misses the line seldom makes such data. Of each kind of "
    "summary, the one that lies farthest out is shown."
)


def result_figures(result: Result, colours: Colours) -> dict[str, Mapping[str, Plot]]:
    """By part and by file name."""
    choice = result.choice
    chosen = {"losses": losses_plot(choice, colours), "posteriors": posterior_plot(choice, colours)}
    parts = {"choice": chosen, "data": data_figures(choice, colours)}
    parts |= {name: figures_of(name, one, choice, colours) for name, one in result.found.items()}
    counts, places = choice.data.counts, choice.data.coordinates
    if counts is not None and "order" in result.found:
        graph = None
        if places is not None and "spatial" in result.found:
            graph = on_map(graph_of(choice.data), places)
        parts["order"] = seriation_figures(counts, result.found["order"], graph)
    return {**parts, "every summary": every_summary(result.found["fit"][0], colours)}


def figures_of(name: str, found: Any, choice: ModelChoice, colours: Colours) -> dict[str, Plot]:
    """Those of what the step called `name` has `found`, by file name."""
    match name:
        case "estimates" if found:
            leader = next(iter(found.values()))
            return {
                "estimates": estimate_plots.estimates_plot(found, colours),
                "joint-posterior": estimate_plots.pair_plot(leader, colours),
            }
        case "predictions":
            return {"predictions": estimate_plots.predictions_plot(found, colours)}
        case "fit":
            telling = found[0].telling(), colours, "The telling summaries", _PLACES
            components = check_plots.projection_plot(found[1], colours)
            return {"fit": summary_plots.places_plot(*telling), "components": components}
        case "likeness":
            return {"likeness": fit_diagrams(choice.data, found, colours)}
        case "summaries":
            return {"deciding": summary_plots.deciding_plot(found)}
        case "validation":
            return {"calibration": check_plots.calibration_plot(found)}
        case "resampling":
            return {"edge-support": check_plots.support_plot(found)}
        case "forest":
            return {"importance": check_plots.importance_plot(found)}
    return {}


def every_summary(fit: Fit, colours: Colours) -> dict[str, Plot]:
    """A plot for each group. They are too long to show unasked."""
    return {
        f"fit-{group}": summary_plots.places_plot(
            places, colours, f"Every summary of the {group} group"
        )
        for group, places in fit.places.groupby("group", sort=False)
    }
