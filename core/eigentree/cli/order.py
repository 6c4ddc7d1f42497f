"""`eigentree order`."""

from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from eigentree import figures, files, seriation
from eigentree.cli.data import EarliestOption
from eigentree.cli.options import CountsArgument, check_outputs, output
from eigentree.cli.output import Answer, progress_bar
from eigentree.cli.selection import SelectOptions, read_values
from eigentree.support.atomic import write_bytes
from eigentree.support.errors import listed, prefix_errors


def order(
    counts: CountsArgument,
    select: SelectOptions,
    earliest: EarliestOption = None,
    resamples: Annotated[
        int, typer.Option(help="Redrawn tables behind the intervals. 0 gives none.")
    ] = 200,
    seed: Annotated[int, typer.Option(min=0, help="For the resamples.")] = 0,
    outputs: Annotated[
        list[Path] | None,
        output(
            "The ranks and scores (.csv), or the Ford diagram in this order (.pdf, .svg, "
            ".png), on as many pages as it takes. Repeatable."
        ),
    ] = None,
    plot: Annotated[
        Path | None, typer.Option(help="A picture of the ranks and their intervals.")
    ] = None,
    correspondence: Annotated[
        Path | None, typer.Option(help="A picture of the correspondence analysis.")
    ] = None,
) -> Answer:
    """Put the assemblages of a table of counts in chronological order."""
    outputs, pictures = outputs or [], figures.PICTURE_SUFFIXES
    check_outputs(outputs, (".csv", *pictures), [counts])
    check_outputs([plot, correspondence], pictures, [counts, *outputs])
    frame, _, dates = select.read(counts)
    if dates is None and select.one_site:
        dates = seriation.as_dates(dict(zip(frame.index, count(1))), frame.index)
    with prefix_errors(counts), progress_bar("Resampling sherds") as progress:
        found = seriation.order(
            frame,
            earliest=earliest,
            dates=dates,
            resamples=resamples,
            seed=seed,
            progress=progress,
        )

    contents: list[tuple[Path, bytes]] = []
    for path in outputs:
        if path.suffix.lower() == ".csv":
            contents.append((path, files.csv_text(found.to_frame().reset_index()).encode()))
        else:
            pages = figures.ford_files(frame, found, str(path))
            contents += [(Path(name), content) for name, content in pages.items()]
    if plot:
        contents.append((plot, figures.picture_bytes(figures.order_plot(found), plot.suffix)))
    if correspondence:
        drawn = figures.correspondence_plot(frame, found)
        contents.append((correspondence, figures.picture_bytes(drawn, correspondence.suffix)))
    written = [path for path, _ in contents]
    check_outputs(written, (), [counts])  # Only now are the further pages known.
    for path, content in contents:
        write_bytes(path, content)
    if written:
        typer.echo(f"Wrote {listed(written)}.", err=True)

    keys = ("order", "ranks", "scores", "method", "scatter", "types", "oriented", "summary")
    values = {key: getattr(found, key) for key in keys} | {"dating": None}
    if dating := found.dating:
        values["dating"] = {**vars(dating), "dates": dating.dates["label"].to_dict()}
    hint = "" if found.oriented else "\n\nGive --dates or --earliest to set the direction."
    return values | read_values(frame), f"{found}{hint}"
