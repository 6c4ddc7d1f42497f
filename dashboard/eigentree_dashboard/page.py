"""Puts the page together: tabs in the header, controls at the side, one view on show."""

from urllib.parse import urlencode

import bokeh.plotting  # noqa: F401 Loading it switches validation off, so no job may be first.
import panel as pn
import panel_material_ui as pmui
from panel_material_ui.template.base import Page

from eigentree.support import asset
from eigentree_dashboard import internals
from eigentree_dashboard.components.banners import headline, notices, tray
from eigentree_dashboard.components.inputs import Inputs
from eigentree_dashboard.components.sliders import Sliders
from eigentree_dashboard.components.theme import THEME
from eigentree_dashboard.components.widgets import column, follow
from eigentree_dashboard.components.window import Window
from eigentree_dashboard.state.examples import example
from eigentree_dashboard.state.question import Question
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views import VIEWS
from eigentree_dashboard.warm import warm_up_once

_HEADER = {
    "& .MuiAppBar-root .MuiIconButton-root, & .MuiAppBar-root .MuiSvgIcon-root": {"color": "white"},
    "& .MuiAppBar-root": {"background": "#12312f", "boxShadow": "none"},
    "& .MuiAppBar-root .title": {"fontSize": "1.25rem", "fontWeight": 700, "marginRight": "64px"},
}
_TABS = {
    "& .MuiTab-root": {"color": "#b5cfcb", "fontSize": "0.95rem"},
    "& .MuiTab-root.Mui-selected": {"color": "#ffffff"},
    "& .MuiTabs-indicator": {"backgroundColor": "#7fe0cf", "height": 3},
}


def make_page(question: Question | None = None) -> Page:
    """A new page with its own state, opening on `question` or else on the shipped example."""
    pn.extension()
    query = urlencode(pn.state.session_args, doseq=True)
    workspace = Workspace(question or example(), query=query, views=list(VIEWS))
    if workspace.question is workspace.address.opening and (
        notes := workspace.question.reading_notes
    ):
        workspace.notices.show("warning", notes)
    page = _page(workspace)
    internals.unlink_busy_flag(page)
    page.param.watch(lambda event: setattr(workspace, "dark", event.new), "dark_theme")
    workspace.param.watch(lambda event: setattr(page, "dark_theme", event.new), "dark")
    if (document := pn.state.curdoc) and document.session_context:
        internals.send_at_once(document)
        internals.keep_styles_local(document)
        pn.state.on_session_destroyed(lambda _: workspace.close())
    warm_up_once()
    return page


def _page(workspace: Workspace) -> Page:
    names = list(VIEWS)
    tabs = pmui.TabMenu(items=names, active=names.index(workspace.view), sx=_TABS, margin=0)
    places = {name: column(margin=(0, 8, 16, 8)) for name in VIEWS}
    above = (
        Window(workspace),
        notices(workspace),
        tray(workspace),
        headline(workspace, [name for name, view in VIEWS.items() if view.headline]),
    )
    page = Page(
        title="Eigentree",
        logo=asset("logo.svg"),
        favicon=asset("logo.svg"),
        site_url="",
        theme_config=THEME,
        dark_theme=workspace.dark,
        sx=_HEADER,
        busy_indicator=None,
        header=[tabs],
        sidebar=[Sliders(workspace), Inputs(workspace)],
        sidebar_width=290,
        main=[column(*above, *places.values())],
    )
    with_sidebar = True

    def show_view() -> None:
        nonlocal with_sidebar
        name, view = workspace.view, VIEWS[workspace.view]
        tabs.active = names.index(name)
        if view.sidebar != with_sidebar:
            page.sidebar_open = with_sidebar = view.sidebar
        if not places[name].objects:
            places[name].append(view.build(workspace))
        for other, place in places.items():
            place.visible = other == name

    tabs.param.watch(lambda event: setattr(workspace, "view", names[event.new]), "active")
    follow(show_view, workspace.param.view)
    return page
