"""When, where and by whom a run's pots are made: dates, one site, and the three nuisances."""

import numpy as np
import pandas as pd
import pytest

from eigentree import Data, InputError, Study, simulate, simulate_counts
from eigentree.models import mismatches
from eigentree.models.study import models_of
from eigentree.models.transmission.history import draw_history
from eigentree.models.transmission.settings import UNLESS_GIVEN

COUNTS = pd.DataFrame({"a": [500, 900, 700, 600], "b": 100}, list("ABCD"))
MAP = pd.DataFrame({"x": [0, 0, 5, 9], "y": [0, 0, 3, 1]}, COUNTS.index)
SPANS = pd.DataFrame({"first": [100, 300, 100, np.nan], "last": [200, 500, 500, None]}, MAP.index)
QUICK = {"population": 10, "generations": 10, "burn_in": 0}


def study(network="even", **keys):
    return Study({"m": {"network": network}}, **QUICK | keys)


def digs(study, runs=1):
    """For each run, its history, and a line for each sherd with its row's size as its name."""
    model, rng = models_of(study)["m"], np.random.default_rng(0)
    for _ in range(runs):
        drawn = UNLESS_GIVEN | model.draw(rng)
        history, dig = draw_history(model.network, model.sites, drawn, rng)
        sizes = model.sites.sherds(drawn)[dig.sites]
        sherds = pd.DataFrame({"size": sizes, "site": dig.sites, "time": dig.times})
        yield (
            history,
            sherds.loc[sherds.index.repeat(sizes)].assign(
                pot=dig.pots,
                made=history.pot_generation[dig.pots],
                community=history.pot_individual[dig.pots] // 10,
            ),
        )


def test_dates_set_when_each_row_was_made_and_one_position_is_one_community():
    ((history, sherds),) = digs(study().like(COUNTS, MAP, SPANS))
    rows = sherds.groupby("size")
    spans = rows["made"].agg(["min", "max"]).loc[[600, 1000, 800]].to_numpy().tolist()
    assert spans == [[1, 25], [51, 100], [1, 100]]
    assert rows["time"].first().tolist() == pytest.approx([0, np.nan, 0.6, 1], nan_ok=True)
    community = rows["community"].unique().map(set)
    assert community[600] == community[1000] and history.parents.shape == (10, 3)
    assert next(digs(study().like(COUNTS, MAP)))[0].parents.shape == (10, 4)


def test_one_site_has_its_rows_in_order_and_phases_that_meet():
    ((history, sherds),) = digs(study().like(COUNTS, one_site=True))
    spans = sherds.groupby("size", sort=False)["made"].agg(["min", "max"])
    assert spans.index.tolist() == [600, 1000, 800, 700] and len(history.founders) == 10
    assert spans.to_numpy().tolist() == [[1, 25], [26, 50], [51, 75], [76, 100]]
    turned = study().like(COUNTS, dates=pd.Series([9, 8, 7, 6], COUNTS.index), one_site=True)
    assert next(digs(turned))[1]["size"].unique().tolist() == [700, 800, 1000, 600]


def test_one_site_among_passing_communities_is_a_line_of_parents():
    ((history, sherds),) = digs(study("complete", communities=6).like(COUNTS, one_site=True))
    line = sherds.groupby((sherds["made"] - 1) // 10)["community"].unique().map(np.ndarray.item)
    assert all(history.parents[n, line[n]] == line[n - 1] for n in line.index[1:])


@pytest.mark.parametrize(("front", "explained"), [(0, 2 / 39), (0.5, 0.25), (1, 0.9)])
def test_a_front_relates_date_to_place(front, explained):
    points = np.random.default_rng(1).random((40, 2))
    moving = study(front=front, sherds=1, coordinates=dict(enumerate(points)))
    plane = np.column_stack([np.ones(40), list(models_of(moving)["m"].sites.places.values())])
    left = [
        np.linalg.lstsq(plane[sherds["site"]], sherds["time"])[1] / 40 / sherds["time"].var(ddof=0)
        for _, sherds in digs(moving, 100)
    ]
    assert 1 - np.mean(left) == pytest.approx(explained, abs=0.07)


def test_a_pot_breaks_into_a_geometric_number_of_sherds_of_one_row():
    ((_, sherds),) = digs(study(sherds_per_pot=5, sherds=2000))
    pots = sherds.groupby("pot")["site"]
    assert (pots.size().mean(), pots.size().var()) == pytest.approx((5, 20), rel=0.06)
    assert pots.nunique().max() == 1


def test_occupations_are_lognormal_about_their_usual_length():
    keys = {"occupation": 2, "occupation_spread": 0.5, "slices": 200, "generations": 50}
    ((_, sherds),) = digs(study(**keys, assemblages=400, sherds=200))
    lengths = np.log(sherds.groupby("site")["made"].agg(np.ptp) / 50)
    assert (lengths.mean(), lengths.std()) == pytest.approx((np.log(2), 0.5), abs=0.08)


def test_time_between_undated_sites_passes_unevenly():
    keys = {"slices": 40, "assemblages": 40, "sherds": 1}
    for spread in (0, 0.8):
        runs = digs(study(**keys, occupation_spread=spread), 20)
        gaps = [np.log(np.diff(sherds["time"])).std(ddof=1) for _, sherds in runs]
        assert np.mean(gaps) == pytest.approx(spread, abs=0.06)


def test_a_table_knows_whether_it_was_made_for_these_dates():
    table = simulate(study(), 1, like=COUNTS, dates=SPANS, workers=1)
    assert mismatches(table, Data(None, COUNTS[::-1], None, dates=3 * SPANS - 2000)) == []
    assert (
        "other dates"
        in mismatches(table, Data(None, COUNTS, None, dates=SPANS.set_axis([*"BACD"])))[0]
    )
    assert "phases of one site" in mismatches(table, Data(None, COUNTS, one_site=True))[0]
    undated = simulate(study(), 1, like=COUNTS, workers=1)
    assert "without the dates" in mismatches(undated, Data(None, COUNTS, None, dates=SPANS))[0]


def test_a_study_can_spell_out_dates_or_one_site():
    spelled = Study({"m": {}}, one_site=True, assemblages=5, **QUICK)
    assert simulate_counts(spelled).index.tolist() == [f"T{n}-1" for n in range(1, 6)]
    assert spelled.like(COUNTS) == study().like(COUNTS, one_site=True)
    assert len(simulate_counts(study(dates=[5, (1, 3), (), 5]))) == 4


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"dates": [1, (3, 2), 4]}, "pair"),
        ({"dates": [(), (), ()]}, "only some"),
        ({"dates": [1, "II", 3]}, "A date must be a number"),
        ({"dates": [1, 2, 3], "sample_sizes": [5] * 4}, "lists 4 assemblages, and dates 3"),
        ({"one_site": True, "network": "clusters"}, "phases of one"),
    ],
)
def test_impossible_dates_are_refused(keys, cause):
    with pytest.raises(InputError, match=cause):
        study(**keys)
