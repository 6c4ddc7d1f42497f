"""The plots that go with each check."""

from typing import Any

from markupsafe import Markup

from eigentree.figures import plots
from eigentree.figures.graph import graph_svg


def check_figures(name: str, result: Any, colours: plots.Colours) -> dict[str, Markup]:
    """The SVG of the check called `name`, by file name."""
    match name:
        case "fit":
            return {
                "fit": plots.fit_plot(result[0], colours),
                "components": plots.projection_plot(result[1], colours),
            }
        case "validation":
            return {"calibration": plots.calibration_plot(result)}
        case "resampling":
            edges = result.graph.edges(data="support")
            support = {frozenset((u, v)): share for u, v, share in edges}
            return {"edge-support": graph_svg(result.graph, support=support)}
        case "forest":
            return {"importance": plots.importance_plot(result)}
    return {}
