"""Taking the tree on show away: as a picture, as an animation, or to Spectra."""

from functools import partial

from eigentree.figures import gif_bytes
from eigentree.files import graph_bytes
from eigentree.support import Progress
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views.chain.run import RewindableRun


def export(workspace: Workspace, run: RewindableRun, step: int, kind: str, solution: bool) -> None:
    """`kind` is "svg", "png", "gif", "spectra", or "graphml" for the graph itself."""

    def content(progress: Progress) -> bytes:
        if kind == "graphml":
            return graph_bytes(run.settings.graph, ".graphml")
        if kind == "gif":
            return gif_bytes(run.film(step), None, progress)
        maze = run.maze(run.at(step, progress))
        if kind == "svg":
            return maze.svg(solution=solution).encode()
        return maze.png(solution=solution)

    points = f"{len(run.settings.graph)}-points-{run.settings.seed}"
    stem = {"graphml": points, "gif": f"maze-0-{step}"}.get(kind, f"maze-{step}")
    if kind == "spectra":
        send = partial(workspace.ask, "Spectra")
        workspace.jobs.start("chain tree", partial(run.tree, step), send)
    else:
        workspace.downloads.start(f"{stem}.{kind}", content)
