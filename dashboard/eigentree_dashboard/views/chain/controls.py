"""The Chain view's fields. They hold a `ChainForm`, and report each change that a person makes."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import panel as pn
import panel_material_ui as pmui

from eigentree.chains import TEMPERING
from eigentree.figures import label
from eigentree.support import Graph
from eigentree_dashboard.components.notches import NotchSlider
from eigentree_dashboard.components.uploader import Uploader
from eigentree_dashboard.components.widgets import Controls, Html
from eigentree_dashboard.views.chain.field import TextField
from eigentree_dashboard.views.chain.form import CHOICES, HAND_BETAS, SUITED, ChainForm

_EXAMPLES = {
    "Classic run": ChainForm(),
    "Coral": ChainForm(size="61x61", kernel="mixture", betas="0, 0.01, 0.03, 0.1, 1", **SUITED),
    "Winding maze": ChainForm(size="25x25", energy="degree", betas="0, 1, 2, 4, 6, 9", **SUITED),
    "Tempering": ChainForm(size="7x7", energy="degree", kernel=TEMPERING, beta=math.inf, **SUITED),
    "Torus": ChainForm("torus", "21x21", **SUITED),
    "Exact check": ChainForm(size="3x4", root="0,0", bound="5", plan="hand", beta=0.5),
    "Complete graph": ChainForm("complete", "24", betas="0, 1, 2, 4, 8", **SUITED),
    "Clusters of points": ChainForm().edited("family", "points"),
}
_FIELDS = {
    "family": ("Graph", 13),
    "size": ("Size", 9),
    "root": ("Root", 9),
    "energy": ("Energy", 12),
    "bound": ("Bound", 8),
    "hard": ("Held", 10),
    "weight": ("Weight ×", 9),
    "kernel": ("Kernel", 14),
    "seed": ("Seed", 7),
    "plan": ("Schedule", 12),
    "betas": ("Betas", 17),
    "steps": ("Steps each", 10),
}
"""Each with its label, and its share of its row."""
_COMPACT = {"&.MuiInputBase-root, & .MuiInputBase-root": {"height": 34}}
_BUTTON = dict[str, Any](variant="outlined", size="small", margin=(6, 4), align="center")


def _beta_text(beta: float) -> str:
    return f"{beta:g}".replace("inf", "∞")


class Fields:
    """`changed(afresh)` is called once `form` is new. `afresh` asks for a start from the seed."""

    def __init__(self, changed: Callable[[bool], None], upload: Uploader) -> None:
        self.form = ChainForm()
        self._changed, self._controls, self._racing = changed, Controls(), False
        self._fields = {name: self._field(name) for name in _FIELDS}
        self._hand = NotchSlider(
            HAND_BETAS,
            _beta_text,
            sizing_mode="stretch_width",
            styles=_share(18),
            css_classes=["beta"],
            margin=(6, 10),
            align="center",
        )
        self._hand_label = Html(width=64, margin=(0, 4), align="center")
        self._upload = upload
        upload.param.update(width=150, margin=(6, 4), align="center", css_classes=["upload-chain"])
        self._scatter = pmui.Button(label="Scatter", width=80, **_BUTTON)
        items = [{"label": name} for name in _EXAMPLES]
        examples = pmui.MenuButton(label="Examples", items=items, width=120, **_BUTTON)
        self.show(self.form)
        self._controls.on(self._hand, partial(self.edit, "beta"))
        self._scatter.on_click(self._scatter_again)
        examples.on_click(self._use_example)
        family, size, *others, plan, betas, steps = self._fields.values()
        row = partial(pn.Row, sizing_mode="stretch_width")
        self.top = row(examples, family, size, self._upload, self._scatter, *others, margin=(0, 6))
        self.beta = row(plan, betas, steps, self._hand, self._hand_label, margin=(0, -4))

    def _field(self, name: str) -> Any:
        title, share = _FIELDS[name]
        look: dict[str, Any] = {"label": title, "styles": _share(share), "margin": (6, 4)}
        look["sizing_mode"] = "stretch_width"
        if name not in CHOICES:
            # Numbers are typed as text too: an IntInput drops what it cannot read, without a word.
            return TextField(partial(self.edit, name), **look)
        select = pmui.Select(options=CHOICES[name], size="small", sx=_COMPACT, **look)
        self._controls.on(select, partial(self.edit, name))
        return select

    def show(self, form: ChainForm) -> None:
        """Move the fields to `form`, without reporting that as a change."""
        self.form = form
        by_hand, bounded = form.one_beta or self._racing, form.energy != "weight"
        visible = {
            "size": form.family != "file",
            "bound": bounded,
            "hard": bounded and (form.may_weigh or form.hard),
            "weight": form.may_weigh,
            "plan": not self._racing and form.kernel != TEMPERING,
            "betas": not by_hand,
            "steps": not by_hand,
        }
        with self._controls.showing():
            for name, widget in self._fields.items():
                widget.visible = visible.get(name, True)
                if isinstance(widget, TextField):
                    widget.display(getattr(form, name))
                else:
                    widget.value = getattr(form, name)
            self._fields["energy"].disabled_options = [] if form.may_weigh else ["weight"]
            self._hand.param.update(value=form.beta, visible=by_hand)
            self._hand_label.display(f"β = {_beta_text(form.beta)}")
            self._hand_label.visible = by_hand
            name = label(form.file.name, 20) if form.file else "Choose a file"
            self._upload.param.update(label=name, visible=form.family == "file")
            self._scatter.visible = form.family == "points"

    def show_race(self, racing: bool) -> None:
        """A race has one beta, which the slider sets."""
        self._racing = racing
        self.show(self.form)

    def edit(self, name: str, value: object) -> None:
        if value == getattr(self.form, name):
            return
        form = self.form.edited(name, value)
        if value == form.family == "file" and form.file is None:
            self.show(form)  # The old run plays on until a file arrives.
            self._upload.ask()
        else:
            weighs_now = form.weighs and not self.form.weighs
            self.use(form, afresh=weighs_now or name in ("family", "size", "seed"))

    def use_file(self, graph: Graph) -> None:
        self.use(self.form.edited("family", "file").edited("file", graph), afresh=True)

    def use(self, form: ChainForm, *, afresh: bool) -> None:
        self.show(replace(form, file=form.file or self.form.file))
        self._changed(afresh)

    def _use_example(self, item: Any) -> None:
        self.use(_EXAMPLES[item["label"]], afresh=True)

    def _scatter_again(self, _: object) -> None:
        seed = self.form.seed.replace(",", "").strip()
        self.edit("seed", str(int(seed) + 1) if seed.isdecimal() else ChainForm.seed)


def _share(share: int) -> dict[str, str]:
    return {"flex": f"{share} 1 0", "min-width": "0"}
