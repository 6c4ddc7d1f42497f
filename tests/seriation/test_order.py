import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import isotonic_regression
from scipy.special import xlogy

import eigentree as et
from dated_tables import KINDS, agreement, battleships, correspondence_scores
from eigentree.seriation.unimodal import battleship_fit

PHASES = ["I", "I/II", "II", "II/III", "III", "III-V", "III/IV", "IV", "IV/V", "Munz", "V"]
DATED = ("nelson", "bornholm", "michelsberg", "munsingen")


@pytest.fixture
def curves():
    """Twelve assemblages, named out of order, from noiseless battleship curves."""
    dates, peaks = np.linspace(0, 1, 12)[:, None], np.linspace(0, 1, 6)
    counts = np.rint(200 * np.exp(-0.5 * ((dates - peaks) / 0.2) ** 2))
    return pd.DataFrame(counts, list("hcjalebkdgif"), list("UQSPTR"))


def warned(found, words):
    return any(words in warning for warning in found.warnings)


def test_clean_curves_come_out_in_order_with_no_doubt(curves):
    found = et.order(curves.sort_index().sort_index(axis=1), earliest="h")
    assert (found.order, found.types) == (tuple(curves.index), tuple(curves.columns))
    assert (found.oriented, found.warnings) == (True, ())
    assert [found.ranks[name] for name in found.order] == [(rank, rank) for rank in range(1, 13)]


def test_the_direction_is_unknown_until_it_is_given(curves):
    assert "direction is unknown" in et.order(curves, resamples=0).summary
    assert et.order(curves, earliest="i", resamples=0).order == tuple(curves.index[::-1])
    assert warned(et.order(curves, earliest="e", resamples=0), "rank 6 of 12")
    with pytest.raises(et.InputError, match="Unknown earliest assemblage 'z'"):
        et.order(curves, earliest="z")


@settings(max_examples=25)
@given(st.integers(0, 10_000), st.integers(2, 12), st.integers(2, 6))
def test_any_table_gets_one_order_whatever_its_layout(seed, sites, types):
    random = np.random.default_rng(seed)
    counts = pd.DataFrame(random.poisson(0.7, (sites, types)) + np.eye(sites, types))
    found = et.order(counts, resamples=3)
    turned = et.order(counts.iloc[::-1, ::-1], resamples=3)
    assert (found.order, found.ranks) == (turned.order, turned.ranks)
    assert sorted(found.order) == list(counts.index[counts.any(axis=1)])
    frame = found.to_frame()
    assert (frame["rank"].between(frame["low"], frame["high"]) & (frame["high"] <= sites)).all()


@pytest.mark.parametrize("kind", KINDS)
def test_it_is_no_worse_than_correspondence_analysis_on_known_dates(kind):
    random, gains = np.random.default_rng(7), []
    for _ in range(25):
        counts, dates = KINDS[kind](random)
        ours = pd.Series(et.order(counts, resamples=0).scores)
        gains.append(agreement(ours, dates) - agreement(correspondence_scores(counts), dates))
    assert np.mean(gains) > -0.005


def test_intervals_hold_the_true_ranks_and_narrow_with_more_sherds():
    widths = []
    for sherds in (40, 1_000):
        counts, dates = battleships(np.random.default_rng(3), sherds, shape=(40, 15))
        frame = et.order(counts, earliest=dates.idxmin(), resamples=60).to_frame()
        assert dates.rank()[frame.index].between(frame["low"], frame["high"]).mean() >= 0.85
        widths.append((frame["high"] - frame["low"]).mean())
    assert widths[1] < widths[0] / 2


def test_unlinked_parts_are_ordered_apart(curves):
    other = curves.iloc[:5].rename(index=str.upper, columns=str.lower)
    found = et.order(pd.concat([other, curves]).fillna(0), earliest="h", resamples=20)
    assert warned(found, "2 unlinked parts")
    assert found.order[:12] == tuple(curves.index)
    assert "".join(found.order[12:]) in ("HCJAL", "LAJCH")
    assert (found.ranks["h"], found.ranks["H"]) == ((1, 6), (1, 17))


def test_one_odd_assemblage_is_named_and_does_not_spoil_the_rest(curves):
    curves["import"] = 0
    curves.loc["hoard"] = [0, 0, 1, 1, 0, 0, 400]
    found = et.order(curves, earliest="h", resamples=0)
    assert warned(found, "take over the axis: hoard.")
    assert [name for name in found.order if name != "hoard"] == list(curves.index[:-1])


def test_two_gradients_and_none_are_both_reported():
    random = np.random.default_rng(5)
    x, y = np.mgrid[1:7, 1:7].reshape(2, -1)
    plane = pd.DataFrame({"a": x, "b": 7 - x, "c": y, "d": 7 - y}) * 30
    noise = pd.DataFrame(random.multinomial(200, [0.2] * 5, 30))
    for counts in (plane, noise):
        assert warned(et.order(counts, resamples=40), "no single gradient")


def test_a_gradient_that_bends_back_is_still_one():
    found = et.order(et.read_counts(et.sample_file("simulated-counts.csv")), resamples=0)
    slices = [name[:3] for name in found.order]
    assert (slices, found.warnings) == (sorted(slices), ())


def test_percentages_get_an_order_without_intervals(curves):
    found = et.order(curves.div(curves.sum(axis=1), axis=0), earliest="h")
    assert (found.order, found.ranks) == (tuple(curves.index), {})
    assert warned(found, "percentages")


def test_the_command_saves_ranks_and_pictures(cli, cli_json, curves, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    curves.to_csv("counts.csv", index_label="site")
    words = ["-o", "ranks.csv", "-o", "ford.pdf", "--plot", "ranks.svg"]
    result = cli_json("order", "counts.csv", "--earliest", "h", "--drop", "f", *words)
    assert (result["order"], result["ranks"]["c"]) == (list("hcjalebkdgi"), [2, 2])
    assert list(pd.read_csv("ranks.csv")["assemblage"]) == result["order"]
    assert (tmp_path / "ford.pdf").read_bytes().startswith(b"%PDF")
    assert "<svg" in (tmp_path / "ranks.svg").read_text()
    assert cli("order", "counts.csv", "-o", "ranks.docx").exit_code == 2


def test_published_tables_agree_with_their_dates(archive):
    found = []
    for name in DATED:
        table = pd.read_csv(archive / "dated" / f"{name}.csv")
        counts = et.read_counts(archive / "dated" / f"{name}.csv")
        dates = {
            "bornholm": lambda table: table["Period"].rank(),
            "michelsberg": lambda table: table["mbk_phase"].map(PHASES.index, na_action="ignore"),
        }.get(name, lambda table: table.index.to_series())(table)
        dates = pd.Series(dates.to_numpy(float), counts.index)
        ranks = et.order(counts, resamples=0).to_frame()["rank"]
        found.append((agreement(ranks, dates), agreement(correspondence_scores(counts), dates)))
    ours, correspondence = np.mean(found, axis=0)
    assert correspondence == pytest.approx(0.863, abs=0.001)
    assert ours >= 0.91


@pytest.mark.slow
@pytest.mark.parametrize("name", DATED)
def test_published_tables_go_unedited_to_a_ford_diagram(cli_json, archive, tmp_path, name):
    file, picture = archive / "dated" / f"{name}.csv", tmp_path / "ford.svg"
    result = cli_json("order", file, "--resamples", 10, "-o", picture)
    assert len(result["order"]) == len(pd.read_csv(file))
    # The diagram leaves out a first word that all names share.
    assert f"{result['order'][0].split()[-1]}</text>" in picture.read_text("utf-8")


@pytest.mark.parametrize("file", ["15.txt", "20.txt"])
def test_textbook_tables_come_out_exactly(archive, file):
    counts = et.read_counts(archive / "known-orders" / file)
    known = tuple(f"Assemblage-{number + 1}" for number in range(len(counts)))
    assert et.order(counts, earliest=known[0], resamples=0).order == known


@given(st.integers(0, 10_000))
def test_the_fit_of_an_order_is_that_of_the_best_peak_for_each_type(seed):
    counts = np.random.default_rng(seed).poisson(2, (6, 3)) + np.eye(6, 3)[::-1] + np.eye(6, 3)
    sherds, expected = counts.sum(axis=1), 0

    def slope(found, rows, rising):
        fit = isotonic_regression(
            found[rows] / sherds[rows], weights=sherds[rows], increasing=rising
        )
        return xlogy(found[rows], fit.x).sum()

    for found in counts.T:
        expected += max(
            slope(found, slice(peak), True) + slope(found, slice(peak, 6), False)
            for peak in range(1, 6)
        )
    assert battleship_fit(counts, np.arange(6.0)) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(6))
def test_equal_shares_are_a_tie_whatever_the_number_of_sherds(seed):
    counts, _ = battleships(np.random.default_rng(seed), sherds=60, shape=(14, 6))
    pure, mixed = np.eye(counts.shape[1])[0], counts.iloc[3].to_numpy()
    for size in (1, 4, 30, 900):
        counts.loc[f"pure {size}"], counts.loc[f"mixed {size}"] = size * pure, size * mixed
    frame = et.order(counts, resamples=8).to_frame()
    for kind in ("pure", "mixed"):
        tied = frame.filter(like=kind, axis=0)
        assert tied["rank"].nunique() == tied["score"].nunique() == 1
        assert (tied["low"] <= tied["rank"]).all() and (tied["high"] >= tied["rank"] + 3).all()


def test_a_table_of_equal_shares_has_no_order():
    found = et.order(pd.DataFrame(np.outer([1, 7, 30, 11, 900], [3, 1, 7])), resamples=0)
    assert set(found.to_frame()["rank"]) == {1}


@pytest.mark.parametrize(("per_pot", "ratio"), [(1, 1), (5, 9)])
def test_the_scatter_is_that_of_the_clumps(per_pot, ratio):
    # Geometric clumps of mean m have 2 m - 1 times the variance. A margin of 1.7 is added to that.
    counts, _ = battleships(np.random.default_rng(1), 1_000, 0.3, shape=(50, 12), per_pot=per_pot)
    assert et.order(counts, resamples=1).scatter == pytest.approx(1.7 * ratio - 0.7, rel=0.3)


@pytest.mark.parametrize("cause", [{"evenness": 20}, {"taste": 0.6}, {"per_pot": 10}])
def test_intervals_hold_the_true_ranks_of_tables_that_scatter(cause):
    random, held = np.random.default_rng(11), []
    for _ in range(4):
        counts, dates = battleships(random, 600, 0.25, shape=(25, 10), **cause)
        frame = et.order(counts, dates=dates, resamples=50).to_frame()
        held += list(dates.rank()[frame.index].between(frame["low"], frame["high"]))
    assert np.mean(held) >= 0.9


def test_an_empty_or_dropped_row_cannot_be_the_earliest(cli, curves, tmp_path):
    curves.loc["bare"] = 0
    with pytest.raises(et.InputError, match="“bare” has no sherds"):
        et.order(curves, earliest="bare")
    (file := tmp_path / "c.csv").write_text(curves.to_csv(index_label="site") + "blank,,,,,,\n")
    for name, cause in (("bare", "no sherds"), ("blank", "no counts"), ("h", "left out")):
        refused = cli("order", file, "--earliest", name, "--drop", "h")
        assert refused.exit_code == 2 and cause in refused.stderr.splitlines()[-1]


@pytest.mark.parametrize("sign", [1, -1])
def test_two_dates_set_the_direction(curves, sign):
    found = et.order(curves, dates=pd.Series({"j": 100 * sign, "k": 300 * sign}), resamples=0)
    assert (found.order, found.oriented) == (tuple(curves.index[::sign]), True)
    assert (found.dating.correlation, found.dating.out_of_place) == (1, ())


def test_one_date_sets_no_direction(curves):
    found = et.order(curves, dates={"j": 100, "k": 100}, resamples=0)
    assert not found.oriented and warned(found, "cannot set the direction")


def test_only_the_misdated_row_is_out_of_place(curves):
    phases = pd.Series([0, 3, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3], curves.index)
    found = et.order(curves, dates=phases, resamples=20)
    assert found.order == tuple(curves.index) and found.dating.out_of_place == ("c",)
    ranks = pd.Series(range(12), curves.index)
    assert found.dating.correlation == pytest.approx(ranks.corr(phases, method="spearman"))
    # Of 53 pairs in different phases, "c" is wrongly before 7.
    assert found.dating.pairs_in_order == pytest.approx(46 / 53)
    assert "Out of place: “c” (3)" in found.summary and found.method in found.summary


@pytest.mark.parametrize("run", ["forward", "back"])
def test_the_rows_of_one_site_are_not_called_dates(cli_json, curves, tmp_path, run):
    curves.iloc[[0, 11, *range(1, 11)]].to_csv(file := tmp_path / "site.csv", index_label="level")
    words = "order", file, "--one-site", "--dates-run", run, "--resamples", 20
    summary = cli_json(*words, "-o", tmp_path / "ford.svg")["summary"]
    assert "Against the table's own order of 12 assemblages" in summary
    assert summary.endswith(f"Out of place: “{curves.index[11]}”.")
    assert "date" not in (summary + (tmp_path / "ford.svg").read_text("utf-8")).lower()
    for step, said in ((1, "The table's own order set"), (50, "The dates set")):
        dates = pd.Series(step * np.arange(12), curves.index)
        assert said in et.order(curves, dates=dates, resamples=0).methods


def test_dates_that_overlap_contradict_no_order(curves):
    first = pd.Series([0, 30, 20, 50, 40, 70, 60, 90, 80, 110, 100, 120], curves.index)
    dates = pd.DataFrame({"first": first, "last": first + 15})
    dating = et.order(curves, dates=dates, resamples=0).dating
    assert (dating.out_of_place, dating.pairs_in_order) == ((), 1)


def test_dates_turn_and_place_unlinked_parts(curves):
    other = curves.iloc[:5].rename(index=str.upper, columns=str.lower)
    counts = pd.concat([other[::-1], curves]).fillna(0)
    found = et.order(counts, dates=pd.Series(range(17), counts.index), resamples=0)
    assert found.order == tuple(counts.index)


@pytest.mark.slow
def test_the_command_takes_dates_and_saves_scores(cli, cli_json, curves, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    phases = ["III", "", "III", "III", "II", "II", "", "II", "I", "I", "III", "I"]
    curves.assign(phase=phases).to_csv("counts.csv", index_label="site")
    words = ["order", "counts.csv", "--dates", "phase", "--resamples", 20, "-o", "ranks.csv"]
    assert cli(*words, "--correspondence", "axes.csv").exit_code == 2
    assert not (tmp_path / "ranks.csv").exists()
    result = cli_json(*words, "--correspondence", "axes.svg")
    assert (result["order"], result["dating"]["out_of_place"]) == (list(curves.index[::-1]), ["i"])
    saved = pd.read_csv("ranks.csv", index_col=0)
    assert saved["score"].to_dict() == pytest.approx(result["scores"])
    assert list(saved.index[saved["out_of_place"]]) == ["i"]
    assert "of the inertia" in (tmp_path / "axes.svg").read_text("utf-8")
