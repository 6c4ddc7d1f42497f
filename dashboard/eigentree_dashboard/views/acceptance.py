"""Posteriors, how they depend on the tolerance, and the nearest graphs."""

from functools import lru_cache

from markupsafe import Markup

from eigentree.checks import CHECKS
from eigentree.choice import parameter_posteriors
from eigentree.figures import node_link, part, posterior_plot
from eigentree_dashboard.components.check_panel import CheckPanel, CheckRunner
from eigentree_dashboard.components.drawing import LivePlot
from eigentree_dashboard.components.estimates import SECTION, EstimatesPanel, PredictionsPanel
from eigentree_dashboard.components.priors import Priors
from eigentree_dashboard.components.widgets import Html, column, heading, row
from eigentree_dashboard.state.link import Settings, one_of
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views.choice_view import ChoiceView

_GALLERY = 6
_PARAMETERS = (
    "Their parameters (coloured) against the prior (grey). Of many models, the two most accepted."
)
_MOST_HISTOGRAMS = 24


class AcceptanceView(ChoiceView):
    title = "Acceptance"

    def __init__(self, workspace: Workspace) -> None:
        self._priors = Priors(workspace)
        self.deciding = CheckPanel(workspace, next(c for c in CHECKS if c.name == "summaries"))
        self.estimates = EstimatesPanel(workspace)
        self.predictions = PredictionsPanel(self.estimates)
        panels = self.estimates, self.deciding, self.predictions
        self._runner = CheckRunner(workspace, panels, lambda: workspace.view == self.title)
        super().__init__(workspace)
        workspace.link.follow(SECTION, self._open_link)

    def build(self) -> object:
        self._table, self._parameters = Html(), Html()
        self._gallery = Html(on_click=self._open)
        self._curves = LivePlot(self.workspace)
        self._thumbnail = lru_cache(maxsize=200)(self._draw_thumbnail)
        self._thumbnails_for: object = None
        about = (
            "A simulation is accepted if its loss to the observation is within the tolerance. "
            "A model's posterior is its prior times the share of its runs accepted, rescaled."
        )
        left = column(heading("Posteriors", about), self._table)
        sound = "A sound result holds left of the dashed line."
        right = column(heading("Posterior against tolerance", sound), self._curves)
        left.styles, right.styles = {"flex": "3 1 600px", "min-width": "0"}, {"flex": "2 1 300px"}
        return column(
            row(left, right, styles={"flex-wrap": "wrap"}),
            self.deciding,
            heading("Nearest simulations", "With their losses. Click one to open it in Spectra."),
            self._gallery,
            self.estimates,
            self.predictions,
            heading("Priors", "Relative weights. They move the posteriors, not the Bayes factors."),
            self._priors,
            heading("Accepted runs", _PARAMETERS),
            self._parameters,
        )

    def draw(self) -> None:
        choice, colours = self.workspace.choice, self.workspace.colours
        self._table.display(part("posteriors", choice, colours))
        histograms = parameter_posteriors(choice)
        if len(histograms) > _MOST_HISTOGRAMS:
            likeliest = sorted(choice.models, key=lambda name: -choice.models[name].accepted)[:2]
            histograms = [one for one in histograms if one.model in likeliest]
        self._parameters.display(part("parameters", histograms, colours))
        self._draw_gallery()
        self._curves.show(posterior_plot(choice, colours))

    def _draw_gallery(self) -> None:
        choice = self.workspace.choice
        compared, table = choice.compared, choice.compared.table
        if self._thumbnails_for is not table:
            self._thumbnails_for = table
            self._thumbnail.cache_clear()
        accepted = sum(model.accepted for model in choice.models.values())
        cards = [
            (run, table.model(run), compared.values[run], rank < accepted, self._thumbnail(run))
            for rank, run in enumerate(compared.nearest(_GALLERY).tolist())
        ]
        self._gallery.display(part("gallery", cards, self.workspace.colours))

    def _draw_thumbnail(self, run: int) -> Markup:
        table = self.workspace.choice.compared.table
        colour = self.workspace.colours[table.model(run)]
        return node_link(table.graph(run), (150, 86), names=False, colour=colour).svg()

    def _open_link(self, given: Settings) -> None:
        if name := given.get("of"):
            with self.workspace.link.reading(f"{SECTION}.of", name):
                picked = one_of("model", name, self.workspace.question.models)
                self.workspace.link.write(SECTION, {"of": picked})
        self._runner.catch_up()

    def _open(self, clicked: str) -> None:
        if clicked.isdecimal() and int(clicked) < len(self.workspace.choice.compared.table):
            self.workspace.ask("Spectra", int(clicked))
