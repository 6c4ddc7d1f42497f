"""The views, in the order of their tabs. A new one is a file here and a line in `VIEWS`."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any


@dataclass(frozen=True)
class View:
    maker: str
    """`module:callable` in this package. It is imported when the view is first opened."""
    headline: bool = False
    """Whether the result stands above it in a sentence."""
    sidebar: bool = True
    """Whether the model choice's controls have any effect on it."""

    def build(self, workspace: object) -> Any:
        return resolve_name(f"{__name__}.{self.maker}")(workspace)


VIEWS = {
    "Data": View("data:data_view"),
    "Spectra": View("spectra.view:SpectraView"),
    "Losses": View("losses:LossesView", headline=True),
    "Acceptance": View("acceptance:AcceptanceView", headline=True),
    "Checks": View("checks:ChecksView", headline=True),
    "Chain": View("chain.view:ChainView", sidebar=False),
}
