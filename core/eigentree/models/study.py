"""A study: the models to compare, and their settings."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import networkx as nx

from eigentree.models.kind import Model
from eigentree.models.matching import MAP_KEYS, MATCHED_KEYS, doubt_presence, file_of, matched_keys
from eigentree.models.parsing import ANSWERS, parse_study
from eigentree.models.seriating import METHOD_KEYS
from eigentree.models.syntax import parse_toml
from eigentree.models.writing import as_toml, in_brief
from eigentree.support.arguments import require_type
from eigentree.support.errors import InputError, prefix_errors, unknown, warn
from eigentree.support.types import Graph
from eigentree.support.uploads import PathOrUpload, Upload, load

if TYPE_CHECKING:
    import pandas as pd

_MOST_BYTES = 2_000_000
_CODE_KEY = "simulator"


class Study:
    """Models by name, each with the keys of a study file. A study never changes.

    Keyword settings apply to every model, and a model may override them. A model has a `network`
    of potters (a name, or a list with one NetworkX graph or file per slice), a `family` of graphs,
    or a `simulator` function. A prior is a pair of numbers, `{"log": (low, high)}`, or a frozen
    SciPy distribution. A model's `answers` say how it answers each question that the study asks.

    >>> Study({"linear": {}, "biased": {"conformity": (0.0005, 0.002)}}, network="complete")
    Study of 2 models, with network = complete
      linear
      biased: conformity = 0.0005 to 0.002
    """

    def __init__(self, models: Mapping[str, Mapping[str, Any]], **settings: Any) -> None:
        self._keys, self._models = parse_study({**settings, "models": models}, Path())
        used = {key for model in self._models.values() for key in model.describe()}
        if idle := [k for k, v in self._keys.shared.items() if k not in used and v is not False]:
            warn(f"No model of the study makes use of: {', '.join(idle)}.")

    @property
    def models(self) -> tuple[str, ...]:
        """The models' names."""
        return tuple(self._models)

    def like(
        self,
        counts: pd.DataFrame,
        coordinates: pd.DataFrame | None = None,
        dates: pd.DataFrame | pd.Series[Any] | None = None,
        one_site: bool = False,
        *,
        true_positions: bool = False,
    ) -> Study:
        """This study, matched to a table's assemblages, their sherds and its number of types.

        `coordinates` put the assemblages on their map, of which the study keeps only the layout
        unless `true_positions`. `dates` say when they were made. With `one_site` they are phases of
        one community, in order of time unless `dates` say otherwise.
        """
        shared = self._keys.shared
        one_site = one_site or any(self._keys.given(m).get("one_site") for m in self.models)
        matched = matched_keys(counts, coordinates, dates, one_site, true_positions)
        if shared.get("sample_sizes") == matched["sample_sizes"]:
            # It was matched to this table before, and keeps what it was told then.
            kept = (
                *MAP_KEYS * (coordinates is None and not one_site),
                *["dates"] * (dates is None),
            )
            matched |= {key: shared[key] for key in kept if key in shared}
        matched = self._graph_keys(nx.path_graph(matched["assemblages"])) | matched
        with (
            prefix_errors(file_of(counts)),
            prefix_errors("The study cannot be matched to the counts"),
        ):
            study = self._with(matched, MATCHED_KEYS, "Matching the table of counts")
        doubt_presence(counts, describe(study)["models"].values())
        return study

    def like_graph(self, graph: Graph) -> Study:
        """This study, with its graphs as large as an observed one."""
        require_type(graph, nx.Graph, "What a study is matched to", "Open one with read_graph.")
        with prefix_errors("The study cannot be matched to the graph"):
            if not (matched := self._graph_keys(graph)):
                warn("No model of the study has a setting for its size, so none was matched.")
            return self._with(matched, (), "Matching the graph")

    def _graph_keys(self, graph: Graph) -> dict[str, Any]:
        keys = self._keys
        each = (keys.kind(name).like_graph(graph, keys.given(name)) for name in self.models)
        return {key: value for matched in each for key, value in matched.items()}

    def _with(self, new: Mapping[str, Any], without: Collection[str], by: str) -> Study:
        """`without` taken out everywhere, and `new` set for every model that can take it."""
        gone = dict.fromkeys([*without, *new])
        layers = [self._keys.shared, *self._keys.own.values()]
        shared, *own = ({k: v for k, v in layer.items() if k not in gone} for layer in layers)
        known = {key for name in self.models for key in self._keys.known(name)}
        shared |= {key: value for key, value in new.items() if key in known}
        study = Study(dict(zip(self.models, own, strict=True)), **shared)
        before, after = describe(self)["models"], describe(study)["models"]
        given = [key for key in gone if any(key in layer for layer in layers)]
        if lost := [k for k in given if any(before[m].get(k) != after[m].get(k) for m in before)]:
            warn(f"{by} overrides the study's {', '.join(lost)}.")
        return study

    def to_toml(self) -> str:
        """The text of a study file that `read_study` turns back into this study."""
        return as_toml(self._keys)

    def to_frame(self) -> pd.DataFrame:
        """Every setting of every model, defaults included, with one column per model."""
        import pandas as pd

        return pd.DataFrame(describe(self)["models"])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Study) and (self.models, describe(self)) == (
            other.models,
            describe(other),
        )

    def __hash__(self) -> int:
        return hash(self.models)

    def __repr__(self) -> str:
        shared, own = self._keys
        title = f"Study of {len(own)} model{'s' * (len(own) > 1)}"
        lines = [f"{title}, with {in_brief(shared)}" if shared else title]
        lines += [f"  {n}: {in_brief(keys)}" if keys else f"  {n}" for n, keys in own.items()]
        return "\n".join(lines)


def read_study(source: PathOrUpload) -> Study:
    """Open a TOML study file. Network files that it names are relative to its own folder."""
    from eigentree.files import decode

    upload = load(source, _MOST_BYTES)
    text = decode(upload)
    folder = None if isinstance(source, Upload) else Path(source).parent
    with prefix_errors(upload.name):
        return study_from(parse_toml(text), folder)


def study_from(document: Mapping[str, Any], folder: Path | None) -> Study:
    """The study that a file spells out. It can name no code and, without a `folder`, no file."""
    models = document.get("models")
    layers = [document, *(models.values() if isinstance(models, Mapping) else ())]
    if any(isinstance(layer, Mapping) and _CODE_KEY in layer for layer in layers):
        raise InputError(
            f"A study file never names code to run, so it cannot have a {_CODE_KEY}. "
            "Name a network or a family, or give the function to Study in Python."
        )
    shared, own = parse_study(document, folder)[0]
    return Study(own, **shared)


def require_study(study: object) -> None:
    """Refuse anything else, such as the name of a study's file."""
    require_type(study, Study, "The study", "Open a file with read_study.")


def models_of(study: Study) -> Mapping[str, Model]:
    """The checked models, for the library's own use."""
    return study._models


def model_of(study: Study, name: str) -> Model:
    require_study(study)
    if name not in study.models:
        raise unknown("model", name, study.models)
    return study._models[name]


def seriated_by(study: Study, options: Mapping[str, Any]) -> Study:
    """`study` with its runs seriated as the observed counts were, by `seriate`'s `options`."""
    return study._with(options, METHOD_KEYS, "The observed graph's seriation")


def describe(study: Study) -> dict[str, Any]:
    """What a table's metadata records. Two studies that simulate alike are described alike."""
    described = {name: model.describe() for name, model in study._models.items()}
    for name, own in study._keys.own.items():
        described[name] |= {ANSWERS: dict(own[ANSWERS])} if ANSWERS in own else {}
    return {"models": described}
