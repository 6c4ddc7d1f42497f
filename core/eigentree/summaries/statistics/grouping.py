"""Whether the assemblages fall into groups, lie along a gradient, or each go their own way."""

import numpy as np

from eigentree.summaries.observation import Data
from eigentree.summaries.resemblance import SCALES
from eigentree.summaries.statistics import trends
from eigentree.summaries.summary import Summary, leading, logs
from eigentree.support.types import Floats

GROUPING = (
    *("first axis", "second axis", "third axis", "fourth axis"),
    *("nearest other", "second nearest", "loneliest", "spread of distances", "their skew"),
    *("sharing of types", "heavy tails"),
)


def grouping(values: Floats) -> Floats:
    """The parts in `GROUPING`, for rows of `values`, whose columns have a mean of 0."""
    own = (values**2).sum(axis=0)
    products = values @ values.T
    inner = products if len(values) <= values.shape[1] else values.T @ values
    axes = logs(trends.ratio(leading(np.linalg.eigvalsh(inner).astype(float), 4), own.sum()))
    lengths = products.diagonal()
    squares = np.sort(trends.ratio(lengths + lengths[:, None] - 2 * products, 2 * lengths.mean()))
    apart = np.sqrt(squares[:, 1:].clip(min=1e-4))
    nearest, off = np.log(apart[:, [0, min(1, len(apart) - 2)]]), apart - apart.mean()
    variance = (off**2).mean()
    standard = values * np.sqrt(trends.ratio(1, own))
    fourth = standard**2
    between = standard @ standard.T if len(values) <= values.shape[1] else standard.T @ standard
    return np.array(
        [
            *(*axes, *nearest.mean(axis=0), nearest[:, 0].max()),
            *(np.sqrt(variance), trends.ratio((off**2 * off).mean(), variance**1.5)),
            np.log1p(np.vdot(between, between) / len(own)),
            np.vdot(fourth, fourth) / len(own),
        ]
    )


def _of_counts(data: Data) -> Floats:
    return grouping(trends.departures(data.shares))


def _pattern(data: Data) -> Floats:
    """A gradient has one long axis. Clusters have several, and skew the pairs' likeness."""
    alike, rows = -data.resemblance, len(data.sherds)
    axes, squares = np.linalg.eigvalsh(alike), alike * alike
    skew, tails = (squares * alike).sum(axis=(1, 2)), (squares * squares).sum(axis=(1, 2))
    ends = axes[:, np.array([rows - 1, rows - 2, rows - 3, rows - 4, 0]).clip(min=0)]
    return np.column_stack([ends, skew * rows, tails * rows**2]).ravel()


GROUPS = Summary("grouping of assemblages", "counts", _of_counts, GROUPING)
PATTERN = Summary(
    "pattern of resemblance",
    "counts",
    _pattern,
    tuple(
        f"{part} in {scale}"
        for scale in SCALES
        for part in (*GROUPING[:4], "last axis", "skew", "heavy tails")
    ),
)
