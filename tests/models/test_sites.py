"""Models on real sites: the map, its networks, and tables entered as published ones are."""

import numpy as np
import pandas as pd
import pytest

from eigentree import InputError, Study, read_study, read_table, seriate, simulate, simulate_counts
from eigentree.models.study import models_of
from eigentree.models.transmission import networks
from eigentree.models.transmission.recording import Recording
from eigentree.reference.table import rows_of
from eigentree.summaries import Data, summarise
from eigentree.support.errors import collect_warnings
from eigentree.support.uploads import Upload

COUNTS = pd.DataFrame(
    [[30, 9, 1, 0], [5, 70, 5, 0], [0, 20, 90, 15], [1, 1, 3, 55], [40] * 4, [9, 0, 0, 81]],
    index=list("ABCDEF"),
)
MAP = pd.DataFrame({"x": [0, 1, 2, 30, 31, 32], "y": [0, 2, 1, 0, 3, 1]}, COUNTS.index)
WITH_MAP = "correlation of type distance with map distance"
QUICK = {"generations": 10, "burn_in": 200, "population": (20, 30)}
NEAR = Study({"near": {"network": "distance", "decay": 10}}, top_up=True, **QUICK)


def test_contact_falls_off_with_distance():
    apart = np.array([[0, 1, 4], [1, 0, 3], [4, 3, 0]], float)
    region = networks.distance(5, apart, decay=2)
    wanted = np.exp(-2 * apart / (8 / 3)) * (apart > 0)
    shares = [w / w.sum(axis=1, keepdims=True) for w in (region.weights[0], wanted)]
    assert shares[0] == pytest.approx(shares[1])
    assert region.parents.tolist() == [[0, 1, 2]] * 5


def test_a_remote_site_still_has_its_nearest_neighbour():
    x = np.array([0, 1, 2, 1e6])
    weights = networks.distance(1, np.abs(x[:, None] - x), decay=1000).weights[0]
    assert weights[3].argmax() == 2 and weights.sum(axis=1).all()


def test_clusters_are_equal_and_random():
    regions = [networks.clusters(2, 12, 4, 0.01, np.random.default_rng(seed)) for seed in (0, 1)]
    for region in regions:
        assert np.sort(region.weights[0]).tolist() == [[0, *[0.01] * 9, 1, 1]] * 12
    assert (regions[0].weights != regions[1].weights).any()


@pytest.mark.parametrize("network", ["distance", "even", "complete"])
def test_each_site_keeps_its_sherds_and_gets_any_date(network):
    keys = {"network": network, "loci": 1, "initial_traits": 2, "innovation": 0, "top_up": True}
    study = Study({"m": keys}, **QUICK).like(COUNTS, MAP)
    runs = [simulate_counts(study, run=run) for run in range(40)]
    assert all(run.sum(axis=1).to_dict() == COUNTS.sum(axis=1).to_dict() for run in runs)
    assert {run.index[0] for run in runs} == set(COUNTS.index)


@pytest.mark.parametrize("conformity", [0, 0.001])
def test_only_distance_makes_near_sites_alike(conformity):
    models = {"near": {"network": "distance", "decay": 10}, "even": {"network": "even"}}
    keys = {"migration": 0.2, "innovation": 0.001, "conformity": conformity, "top_up": True}
    table = simulate(Study(models, **keys, **QUICK), 60, like=COUNTS, coordinates=MAP)
    near, even = np.nanmean(table.summaries()[WITH_MAP].reshape(-1, 2), axis=0)
    assert near > 0.4 and abs(even) < 0.12


def test_a_row_has_the_summaries_of_its_counts():
    study = NEAR.like(COUNTS, MAP)
    counts, stored = simulate_counts(study, run=1), simulate(study, 2).summaries()
    found = summarise(Data(seriate(counts), counts, MAP))
    for name, values in found.items():
        assert stored[name][1] == pytest.approx(values, rel=1e-5, abs=1e-6, nan_ok=True)
    assert WITH_MAP in found


def test_a_dated_row_has_the_summaries_of_its_counts_and_dates():
    dates = pd.Series([1210, 1175, None, 1330, 1175, 1290], COUNTS.index)
    study = NEAR.like(COUNTS, MAP, dates)
    counts, stored = simulate_counts(study, run=1), simulate(study, 2).summaries()
    for name, values in summarise(Data(None, counts, MAP, dates=dates)).items():
        assert stored[name][1] == pytest.approx(values, rel=1e-5, abs=1e-6)


def test_order_and_names_of_sites_change_no_run():
    names = dict(zip("ABCDEF", "zyxwvu", strict=True))
    turned = NEAR.like(COUNTS[::-1].rename(names), MAP.rename(names).sample(frac=1, random_state=0))
    assert turned == NEAR.like(COUNTS, MAP)
    assert rows_of(simulate(turned, 3)).equals(rows_of(simulate(NEAR.like(COUNTS, MAP), 3)))


def test_degrees_are_measured_on_the_globe():
    places = pd.DataFrame({"x": [179.5, -179.5, 170, 160, 150, 140], "y": 60}, COUNTS.index)
    places.attrs["degrees"] = True
    sites = models_of(NEAR.like(COUNTS, places))["near"].sites
    a, b = (list(sites.places).index(name) for name in "AB")
    assert sites.map_distances[a, b] == pytest.approx(55_600, rel=0.001)


def test_a_matched_study_keeps_its_map_in_a_file_but_not_for_other_counts():
    names = {"A": 'Çatal "east"', "B": "13.N.4"}
    counts = COUNTS.rename(names)
    study = NEAR.like(counts, MAP.rename(names))
    read = read_study(Upload("s.toml", study.to_toml().encode()))
    assert read == study == read.like(counts)
    assert set(simulate_counts(read).index) == set(counts.index)
    with collect_warnings() as warnings, pytest.raises(InputError, match="needs the sites' coord"):
        simulate(read, 1, like=2 * counts)
    assert "overrides the study's sample_sizes, coordinates" in warnings[0]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"like": COUNTS}, "Model 'near'.*--coordinates"),
        ({"coordinates": MAP}, "belong to a table of counts"),
        ({"like": COUNTS, "coordinates": MAP.drop("C")}, "no position for: C"),
        ({"like": COUNTS, "coordinates": MAP * 0}, "every site in one place"),
        ({"like": COUNTS, "coordinates": [1, 2]}, "must be a frame"),
        ({"like": "counts.csv"}, "must be a pandas DataFrame"),
    ],
)
def test_a_missing_or_useless_map_is_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        simulate(NEAR, 1, **given)


def test_the_command_takes_coordinates_from_a_file_or_from_columns(cli_json, tmp_path):
    (study := tmp_path / "s.toml").write_text(NEAR.to_toml())
    counts = COUNTS.set_axis(list("klmn"), axis=1).rename_axis("site")
    places = (MAP * 1000).set_axis(["easting", "northing"], axis=1).rename_axis("site")
    for name, frame in {"c": counts, "p": places, "both": counts.join(places)}.items():
        frame.to_csv(tmp_path / f"{name}.csv")
    apart = ("--like", tmp_path / "c.csv", "--coordinates", tmp_path / "p.csv")
    cli_json("simulate", study, "--runs", 2, *apart, "-o", tmp_path / "a")
    cli_json("simulate", study, "--runs", 2, "--like", tmp_path / "both.csv", "-o", tmp_path / "b")
    one, other = read_table(tmp_path / "a"), read_table(tmp_path / "b")
    assert rows_of(one).equals(rows_of(other)) and WITH_MAP in one.summaries()


def entered(rows, size, most, **keys):
    """Each of `rows` is an assemblage's own sherds, and then one type for all of its spares."""
    recording = Recording(**keys)
    sizes = np.full(len(rows), size)
    spares = recording.spares(sizes, 0)
    types = np.concatenate([[*row[:size], *row[-1:] * spares[0]] for row in rows]).astype(np.int32)
    return recording.counts(types, sizes, spares, most, np.random.default_rng(0)).tolist()


def test_topping_up_fills_every_row():
    rows = [[0, 0, 1, 0], [0, 0, 1, 0], [0, 1, 2, 1], [3, 3, 4, 3]]
    assert entered(rows, 3, 2) == [[2, 1], [2, 1], [1, 1], [0, 0]]
    assert entered(rows, 3, 3, top_up=True) == [[2, 1, 0], [2, 1, 0], [1, 2, 0], [0, 0, 3]]
    # With room for two types, the last row's own takes the place of the second commonest.
    assert entered(rows, 3, 2, top_up=True) == [[3, 0], [3, 0], [1, 0], [0, 3]]


def test_presence_enters_each_type_once():
    rows = [[0, 0, 1], [0, 0, 0], [0, 1, 2]]
    assert entered(rows, 2, 9, top_up=True, presence=True) == [[1, 1], [1, 0], [1, 1]]


def test_half_counts_are_matched_and_presence_is_doubted():
    halves = pd.DataFrame([[0.5, 0], [1.5, 1.5], [2, 2.5]])
    assert NEAR.like(halves).to_frame()["near"]["sample_sizes"] == [1, 3, 5]
    with collect_warnings() as warnings:
        NEAR.like(COUNTS.clip(upper=1))
        Study({"m": {"network": "even", "presence": True}}).like(COUNTS)
    assert "set presence = true" in warnings[0] and "Take presence = true out" in warnings[1]


def test_a_typology_lumps_variants_until_every_row_is_full():
    keys = {"network": "even", "migration": 0, "innovation": 0.01, "top_up": True, **QUICK}
    fine, broad = (Study({"m": keys | {"typology": n}}).like(COUNTS.iloc[:, 1:3]) for n in (0, 900))
    assert not simulate_counts(fine).any(axis=1).all()
    assert all(simulate_counts(broad, run=run).any(axis=1).all() for run in range(10))


def test_more_spares_fill_rows_whose_types_are_mostly_dropped():
    keys = {"network": "even", "innovation": 0.01, "migration": 1, "types": 5, "top_up": True}
    keys |= {"assemblages": 4, "population": 500, "generations": 1}
    few, many = (simulate_counts(Study({"m": keys | {"spares": n}})).sum(axis=1) for n in (0, 20))
    assert few.max() < 300 and many.min() == 500
