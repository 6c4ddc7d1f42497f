"""The shipped tables and counts are what the manual says that they are."""

import pytest

import eigentree as et
from eigentree.files import read_sites
from eigentree.models import mismatches, nuisance_warnings, questions_of, study_of
from eigentree.reference import unusable_note
from eigentree.support.errors import collect_warnings


@pytest.fixture(scope="module")
def region():
    counts, places = read_sites(
        *(et.sample_file(f"region-{n}.csv") for n in ("counts", "coordinates"))
    )
    return et.Data(None, counts, places), et.read_table(et.sample_file("region-table.parquet"))


@pytest.mark.parametrize("name", ["mississippi", "region"])
def test_a_shipped_table_is_that_of_its_study_and_holds_todays_summaries(name):
    file = et.sample_file(f"{name}-table.parquet")
    shipped, study = et.read_table(file), et.read_study(et.sample_file(f"{name}-study.toml"))
    assert file.stat().st_size < 4_500_000
    assert shipped.runs == dict.fromkeys(study.models, 1000)
    assert study_of(shipped) == study and nuisance_warnings(shipped) == []
    assert unusable_note(shipped) is None
    stored = shipped.summaries()
    for row in shipped.nodes.nonzero()[0][:5].tolist():
        for summary, values in et.summaries.summarise(shipped.observation(row)).items():
            assert stored[summary][row] == pytest.approx(values, rel=1e-4, abs=1e-5, nan_ok=True)


def test_the_first_example_raises_no_warning(shipped_table):
    graph = et.read_graph(et.sample_file("mississippi-continuity.gml"))
    with collect_warnings() as warnings:
        said = et.choose_model(graph, shipped_table).warnings
    assert not [text for text in (*warnings, *said) if "size" in text or "nuisance" in text]
    assert mismatches(shipped_table, et.Data(graph)) == []


def test_the_first_example_has_the_real_numbers_of_sherds(archive, shipped_table):
    counts, _ = read_sites(archive / "mississippi" / "counts.txt")
    assert mismatches(shipped_table, et.Data(None, counts)) == []


def test_the_region_has_the_standard_studys_unbiased_models(region):
    data, table = region
    standard = et.standard_study(data.counts, data.coordinates).to_frame()[list(table.models)]
    shipped = study_of(table).to_frame().drop("answers")
    assert standard.loc[shipped.index].equals(shipped)
    assert list(questions_of(table)) == ["contact"]
    assert mismatches(table, et.Data(et.seriate(data.counts), data.counts, data.coordinates)) == []


@pytest.mark.slow
def test_the_region_is_decided_for_its_true_model(region):
    choice = et.choose_model(*region)
    assert (choice.verdict, choice.leaders) == ("decided", ("distance",))


def test_merzbach_opens_as_its_eight_phases():
    counts = et.read_counts(et.sample_file("merzbach-counts.csv"))
    assert counts.index.tolist() == ["VII", "VIII", "IX", "X", "XI", "XII", "XIII", "XIV"]
    assert counts.loc["VII", "BT1"] == 510 and counts.any().sum() == 34
