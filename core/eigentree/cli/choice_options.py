"""The options of a model choice: the loss, the models, and what is accepted."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

import eigentree as et
from eigentree import reference
from eigentree.cli.options import flag, option, refuse_together
from eigentree.summaries.kinds import Spectrum
from eigentree.summaries.settings import End, Loss, kind_of
from eigentree.support.errors import InputError, warn

_LOSS, _MODELS, _ACCEPT = "Loss", "Models", "Acceptance"

NullFlag = Annotated[
    bool, flag(_MODELS, "Add random trees, or random graphs like the observed one.", "--null")
]
ForestFlag = Annotated[bool, typer.Option("--forest", help="Use a random forest, not a tolerance.")]
SeedOption = Annotated[int, typer.Option(min=0, help="For subsamples, tied votes and the forest.")]


@dataclass(frozen=True)
class LossOptions:
    trim: Annotated[
        float | None, option(_LOSS, "Share of the eigenvalues' sum to compare.", None, "0.9")
    ] = None
    end: Annotated[
        End | None, option(_LOSS, "Madsen's code compares the smallest.", None, "largest")
    ] = None
    weighted: Annotated[bool, flag(_LOSS, "Use edge weights.", "--weighted")] = False
    spectrum: Annotated[Spectrum | None, option(_LOSS, "What to compare.", None, "laplacian")] = (
        None
    )
    learned: Annotated[
        bool, flag(_LOSS, "Compare summaries. With counts, this is the default.", "--learned")
    ] = False

    def loss(self, *, forest: bool = False) -> Loss | None:
        """None leaves it to the data."""
        given = {k: v for k, v in vars(self).items() if v is not None and v is not False}
        loss = Loss(**given)
        if self.learned and len(given) > 1:
            warn(
                "The learned loss uses summaries, so --trim, --end, --weighted and --spectrum have "
                "no effect."
            )
        elif given.keys() & {"trim", "end"} and (forest or kind_of(loss).whole):
            user = "forest" if forest else kind_of(loss).title
            warn(f"The {user} uses the whole spectrum, so --trim and --end have no effect.")
        return loss if given else None


@dataclass(frozen=True)
class AcceptOptions:
    tolerance: Annotated[float | None, option(_ACCEPT, "Accept losses up to this.")] = None
    quantile: Annotated[
        float | None, option(_ACCEPT, "Accept this share of the runs.", None, "0.05")
    ] = None
    prior: Annotated[list[str] | None, option(_ACCEPT, "Others weigh 1.", "NAME=WEIGHT")] = None

    def acceptance(self, **rivals: object) -> et.Acceptance:
        """`rivals` are the command's options that take the place of a tolerance."""
        refuse_together(tolerance=self.tolerance, quantile=self.quantile, **rivals)
        priors = {}
        for given in self.prior or []:
            name, _, weight = given.rpartition("=")
            if name.strip() in priors:
                raise InputError(f"--prior {given}: that model already has a prior.")
            try:
                priors[name.strip()] = float(weight)
            except ValueError:
                raise InputError(
                    f"--prior {given}: write NAME=WEIGHT, such as linear=0.5."
                ) from None
        return et.Acceptance(tolerance=self.tolerance, quantile=self.quantile, priors=priors)


@dataclass(frozen=True)
class ModelOptions:
    model: Annotated[
        list[str] | None, option(_MODELS, "A model's graph files.", "NAME=FOLDER_OR_ZIP")
    ] = None
    table: Annotated[list[Path] | None, option(_MODELS, "A reference table.", "FILE.parquet")] = (
        None
    )

    @property
    def given(self) -> bool:
        return bool(self.model or self.table)

    @property
    def tables(self) -> list[Path]:
        return self.table or []

    @property
    def folders(self) -> list[tuple[str, Path]]:
        """Each with its model's name."""
        pairs = []
        for given in self.model or []:
            name, _, path = given.partition("=")
            if not name.strip() or not path:
                raise InputError(
                    f"--model {given}: write NAME=FOLDER_OR_ZIP, such as linear=runs/linear."
                )
            # Shells do not expand a tilde after the equals sign.
            folder = Path(path).expanduser() if path[:2] == "~/" else Path(path)
            pairs.append((name.strip(), folder))
        return pairs

    def read(self) -> et.ReferenceTable:
        if not self.given:
            raise InputError(
                "No models were given. Use --model NAME=FOLDER_OR_ZIP or --table FILE.parquet."
            )
        tables = [et.ReferenceTable.from_graphs({n: et.read_graphs(p)}) for n, p in self.folders]
        return reference.pool(tables + [et.read_table(path) for path in self.tables])
