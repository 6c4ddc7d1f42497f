"""`eigentree sample`."""

from __future__ import annotations

import math
import re
from pathlib import Path
from typing import Annotated

import typer

import eigentree as et
from eigentree import chains as trees
from eigentree import figures
from eigentree.cli.chain_options import (
    TREE_SUFFIXES,
    GraphOptions,
    ThreadsOption,
    save_tree,
    time_left,
)
from eigentree.cli.options import check_outputs, flag, option, output, refuse_together
from eigentree.cli.output import Answer
from eigentree.support.errors import InputError, prefix_errors, warn

_TARGET, _RUN = "Target", "Run"
_TABLE, _ANIMATION = ".parquet", ".gif"
_OF_DRAWS = ("energy", "max_depth", "mean_depth", "burn", "thin", "kernel", "ladder")
_OF_DIAGNOSTICS = ("r_hat", "effective_size", "status", "verdict")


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
        output(
            "A .parquet table of all draws, a .gif of them, or the last tree as a graph file, "
            ".svg or .png. Repeatable."
        ),
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="The model's name in the table.", show_default="depth-K")
    ] = None,
) -> Answer:
    """Draw spanning trees with probability in proportion to exp(-beta * energy)."""
    outputs = outputs or []
    target = _energy(depth, degree, weight, hard, energy)
    schedule = _schedule(beta, stage)
    check_outputs(outputs, (_TABLE, *TREE_SUFFIXES, _ANIMATION), [on.graph])
    if name is not None and not name.strip():
        raise InputError("--name: a model needs a name.")
    keep = any(path.suffix.lower() in (_TABLE, _ANIMATION) for path in outputs)
    settings = target, schedule, kernel, chains, burn, draws, thin, budget, keep, seed, threads
    source, origin = on.read(lambda nodes, *_: trees.Sampling(nodes, *settings))
    with prefix_errors(on.graph), time_left("Sampling") as progress:
        drawn = trees.Sampling(len(source), *settings).run(source, origin, progress)
    bound = trees.first_bound(target)
    for path in outputs:
        if path.suffix.lower() == _TABLE:
            model = name or (f"{bound.name}-{bound.bound}" if bound else "trees")
            et.write_table(drawn.to_table(model), path)
        elif path.suffix.lower() == _ANIMATION:
            et.write_gif(figures.film(drawn, source, bound, schedule), path)
        else:
            save_tree(drawn.tree(), path, source, bound)
    values = {key: getattr(drawn, key) for key in _OF_DRAWS}
    values |= {key: getattr(drawn.diagnostics, key) for key in _OF_DIAGNOSTICS}
    return values | {"acceptance_rate": drawn.acceptance_rate, "seed": seed}, drawn


def _energy(
    depth: int | None, degree: int | None, weight: float | None, hard: bool, text: str | None
) -> trees.Energy:
    refuse_together(depth=depth, degree=degree, energy=text)
    if text is not None:
        refuse_together(energy=text, weight=weight, hard=hard)
        with prefix_errors("--energy"):
            return trees.parse_energy(text)
    with prefix_errors("--weight"):
        soft = None if weight is None else weight * et.TotalWeight()
    if depth is None and degree is None:
        if hard or soft is None:
            others = "for --hard to act on" if hard else "or --weight, or --energy"
            raise InputError(f"Give --depth or --degree, {others}.")
        return soft
    bound = et.DegreeBound(degree) if degree is not None else et.DepthBound(depth or 0)
    scaled = math.inf * bound if hard else bound
    return scaled if soft is None else scaled + soft


def _schedule(beta: str, stage: int | None) -> et.Schedule:
    with prefix_errors(f"--beta {beta}"):
        betas = trees.parse_betas(beta)
    if stage is not None and len(betas) == 1:
        raise InputError("--stage needs a schedule, such as --beta 0,5,10.")
    if stage is None and re.fullmatch(r"\d+,\d+", beta):
        warn(f"--beta {beta} is a schedule of two betas. For one, write {beta.replace(',', '.')}.")
    return et.Schedule(betas) if stage is None else et.Schedule(betas, stage)
