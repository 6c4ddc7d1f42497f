"""The `eigentree-dashboard` command."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from eigentree.cli import ModelOptions, NullFlag, progress_bar, running, with_groups
from eigentree.support import InputError, collect_warnings, warn

command = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@command.command()
@with_groups
def serve(
    models: ModelOptions,
    observed: Annotated[Path | None, typer.Argument(help="The observed graph's file.")] = None,
    null: NullFlag = False,
    port: Annotated[int, typer.Option(min=1, max=65535)] = 5006,
    show: Annotated[bool, typer.Option(help="Open a browser tab.")] = True,
) -> None:
    """Serve the dashboard on 127.0.0.1. What is not given comes from the shipped example."""
    import panel as pn

    from eigentree_dashboard.page import make_page
    from eigentree_dashboard.state.address import fingerprint
    from eigentree_dashboard.state.dataset import Dataset
    from eigentree_dashboard.state.examples import example
    from eigentree_dashboard.state.question import Pool

    with running():
        question = example()
        if observed:
            # The shipped simulations say nothing about another graph, but the null models do.
            question = replace(question, dataset=Dataset.of_graph(observed), chosen=(), nulls=True)
        if models.given:
            with collect_warnings(warn) as repairs:
                table = models.read()
            pool = Pool(table, dict.fromkeys(table.models, repairs))
            question = replace(question, pool=pool, chosen=table.models, nulls=False)
        if observed or models.given or null:
            question = replace(question, nulls=question.nulls or null, start=fingerprint(question))
        with progress_bar("Computing spectra") as progress:
            question.work_out(progress)
    with running():
        try:
            server = pn.serve(
                # `panel serve` gives the page the second route, and links must work on both.
                dict.fromkeys(("/", "/app"), lambda: make_page(question)),
                address="127.0.0.1",
                port=port,
                websocket_origin=[f"127.0.0.1:{port}", f"localhost:{port}"],
                show=show,
                start=False,
                title="Eigentree",
                check_unused_sessions_milliseconds=1_000,
                unused_session_lifetime_milliseconds=5_000,
            )
        except OSError as error:
            raise InputError(
                f"Cannot serve on port {port} ({error.strerror}). Try --port."
            ) from error
    server.run_until_shutdown()
