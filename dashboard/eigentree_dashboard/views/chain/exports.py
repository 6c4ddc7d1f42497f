"""Taking the tree on show away: as a picture, as an animation, or to Spectra."""

from functools import partial

from eigentree.figures import gif_bytes
from eigentree.files import graph_bytes
from eigentree.support import Progress
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views.chain.run import RewindableRun


def export(workspace: Workspace, run: RewindableRun, step: int, kind: str, solution: bool) -> None:
    """`kind` is "svg", "png", "gif", "spectra", or "graphml" for the graph itself."""

    def picture(progress: Progress) -> bytes:
        maze = run.maze(run.at(step, progress))
        return (
            maze.png(solution=solution) if kind == "png" else maze.svg(solution=solution).encode()
        )

    def animation(progress: Progress) -> bytes:
        return gif_bytes(run.film(step), None, progress)

    if kind == "spectra":
        workspace.jobs.start("chain tree", partial(run.tree, step), workspace.open_in_spectra)
    elif kind == "graphml":
        graph = run.settings.graph
        name = f"{len(graph)}-points-{run.settings.seed}.graphml"
        workspace.downloads.start(name, lambda _: graph_bytes(graph, ".graphml"))
    elif kind == "gif":
        workspace.downloads.start(f"maze-0-{step}.gif", animation)
    else:
        workspace.downloads.start(f"maze-{step}.{kind}", picture)
