"""`eigentree sample`."""

from __future__ import annotations

import math
import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from eigentree.cli.chain_options import (
    TREE_SUFFIXES,
    GraphOptions,
    ThreadsOption,
    check_outputs,
    naming,
    save_tree,
    time_left,
)
from eigentree.cli.options import flag, option, refuse_together
from eigentree.cli.output import JsonFlag, running
from eigentree.support.errors import InputError, prefix_errors, warn

if TYPE_CHECKING:
    from eigentree.chains import Draws, Energy, Schedule
    from eigentree.support.types import Graph

_TARGET, _RUN = "Target", "Run"
_TABLE, _ANIMATION = ".parquet", ".gif"


def sample(
    *,
    on: GraphOptions,
    depth: Annotated[
        int | None, option(_TARGET, "The energy counts nodes deeper than this.")
    ] = None,
    degree: Annotated[int | None, option(_TARGET, "Or nodes with more edges than this.")] = None,
    hard: Annotated[bool, flag(_TARGET, "The bound holds at any beta.", "--hard")] = False,
    weight: Annotated[
        float | None, option(_TARGET, "Add this times the edges' total weight.", "SCALE")
    ] = None,
    energy: Annotated[
        str | None, option(_TARGET, 'Or any sum, such as "inf*depth(4) + 2*degree(3)".', "SUM")
    ] = None,
    beta: Annotated[
        str, option(_TARGET, "A number, inf for a hard bound, or a schedule: 0,5,10.", "B[,B...]")
    ],
    stage: Annotated[int | None, option(_TARGET, "Steps at each beta.", "STEPS", "1000")] = None,
    kernel: Annotated[
        str | None,
        option(_RUN, "swap, reparent, gibbs, mixture, pivot or tempering.", "NAME", "chosen"),
    ] = None,
    chains: Annotated[int, option(_RUN, "Independent chains.")] = 1,
    burn: Annotated[int | None, option(_RUN, "Steps to discard.", "STEPS", "measured")] = None,
    draws: Annotated[int, option(_RUN, "Draws from each chain.")] = 1000,
    thin: Annotated[int | None, option(_RUN, "Steps per draw.", "STEPS", "measured")] = None,
    budget: Annotated[
        float | None, option(_RUN, "Fail if not mixed within this time.", "SECONDS", "600")
    ] = None,
    seed: Annotated[int, option(_RUN, "The same seed gives the same draws.")] = 0,
    threads: ThreadsOption = None,
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            "--output",
            "-o",
            help="A .parquet table of all draws, a .gif of them, or the last tree as a graph file, "
            ".svg or .png. Repeatable.",
        ),
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="The model's name in the table.", show_default="depth-K")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Draw spanning trees with probability in proportion to exp(-beta * energy)."""
    from eigentree.chains import Sampling

    outputs = outputs or []
    with running(as_json) as out:
        target = _energy(depth, degree, weight, hard, energy)
        schedule = _schedule(beta, stage)
        check_outputs(outputs, on.graph, (_TABLE, *TREE_SUFFIXES, _ANIMATION))
        if name is not None and not name.strip():
            raise InputError("--name: a model needs a name.")
        keep = any(path.suffix.lower() in (_TABLE, _ANIMATION) for path in outputs)
        settings = target, schedule, kernel, chains, burn, draws, thin, budget, keep, seed, threads
        source, origin = on.read(lambda size: Sampling(size.nodes, *settings))
        with naming(on.graph), time_left("Sampling") as progress:
            drawn = Sampling(len(source), *settings).run(source, origin, progress)
        for output in outputs:
            _save(drawn, output, name, source, target, schedule)
        out.show(_values(drawn) | {"seed": seed} if as_json else {}, drawn)


def _energy(
    depth: int | None, degree: int | None, weight: float | None, hard: bool, text: str | None
) -> Energy:
    from eigentree.chains import DegreeBound, DepthBound, TotalWeight, parse_energy

    refuse_together(depth=depth, degree=degree, energy=text)
    if text is not None:
        refuse_together(energy=text, weight=weight, hard=hard)
        with prefix_errors("--energy"):
            return parse_energy(text)
    with prefix_errors("--weight"):
        soft = None if weight is None else weight * TotalWeight()
    if depth is None and degree is None:
        if hard or soft is None:
            others = "for --hard to act on" if hard else "or --weight, or --energy"
            raise InputError(f"Give --depth or --degree, {others}.")
        return soft
    bound = DegreeBound(degree) if degree is not None else DepthBound(depth or 0)
    scaled = math.inf * bound if hard else bound
    return scaled if soft is None else scaled + soft


def _schedule(beta: str, stage: int | None) -> Schedule:
    from eigentree.chains import Schedule, parse_betas

    with prefix_errors(f"--beta {beta}"):
        betas = parse_betas(beta)
    if stage is not None and len(betas) == 1:
        raise InputError("--stage needs a schedule, such as --beta 0,5,10.")
    if stage is None and re.fullmatch(r"\d+,\d+", beta):
        warn(f"--beta {beta} is a schedule of two betas. For one, write {beta.replace(',', '.')}.")
    return Schedule(betas) if stage is None else Schedule(betas, stage)


def _save(
    drawn: Draws, output: Path, name: str | None, graph: Graph, energy: Energy, schedule: Schedule
) -> None:
    from eigentree.chains.energies import first_bound

    bound = first_bound(energy)
    if output.suffix.lower() == _TABLE:
        from eigentree.reference import write_table

        model = name or (f"{bound.name}-{bound.bound}" if bound else "trees")
        write_table(drawn.to_table(model), output)
    elif output.suffix.lower() == _ANIMATION:
        from eigentree.figures.mazes.film import film
        from eigentree.figures.mazes.maze import write_gif

        write_gif(film(drawn, graph, bound, schedule), output)
    else:
        save_tree(drawn.tree(), output, graph, bound)


def _values(drawn: Draws) -> dict[str, Any]:
    found = drawn.diagnostics
    return {
        "energy": drawn.energy.tolist(),
        "max_depth": drawn.max_depth.tolist(),
        "mean_depth": drawn.mean_depth.tolist(),
        "burn": drawn.burn,
        "thin": drawn.thin,
        "kernel": drawn.kernel,
        "ladder": drawn.ladder,
        "acceptance_rate": drawn.acceptance_rate,
        "r_hat": found.r_hat,
        "effective_size": found.effective_size,
        "status": found.status,
        "verdict": found.verdict,
    }
