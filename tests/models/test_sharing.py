"""What a study says to others: its questions and answers, and not where its sites are."""

import tomllib
from pathlib import Path

import pandas as pd
import pytest

from eigentree import Data, InputError, Study, read_study, simulate, standard_study
from eigentree.models import mismatches, questions_of
from eigentree.reference.table import rows_of
from eigentree.seriation import map_distances
from eigentree.support.uploads import Upload

STORED = Path(__file__).with_name("stored") / "second-release-study.toml"
TRUE = pd.DataFrame(tomllib.loads(STORED.read_text())["coordinates"], ["x", "y"]).T.sort_index()
COUNTS = pd.DataFrame(
    [[30, 9, 1, 0], [5, 70, 5, 0], [0, 20, 90, 15], [1, 1, 3, 55], [40] * 4], list("ABCDE")
)
QUICK = {"population": 10, "generations": 3, "burn_in": 5}
DESCRIBED = {
    **{"network": "clusters", "clusters": 4, "bridge": {"log": [0.001, 0.03]}, "population": 800},
    **{"migration": {"log": [0.0013, 0.094]}, "innovation": {"log": [2.5e-05, 0.0006]}},
    **{"conformity": {"log": [0.0005, 0.005]}, "loci": 3, "initial_traits": 5, "slices": 10},
    **{"generations": {"log": [20, 800]}, "burn_in": 4000, "assemblages": 5, "types": 4},
    **{"method": "continuity", "sample_sizes": [40, 60, 80, 125, 160], "top_up": True},
    "degrees": False,
}
"""One of its models as that release recorded it, but for the map."""
NEAR = Study({"m": {"network": "distance"}}, **QUICK)


def betrays(text, places=TRUE):
    return any(str(value) in text for value in places[["x", "y"]].to_numpy().ravel())


def test_a_study_of_the_second_release_keeps_its_meaning_and_loses_its_positions():
    study = read_study(STORED)
    keys = study.to_frame()["clustered-conformist"].dropna().to_dict()
    layout = pd.DataFrame(keys.pop("coordinates"), list("ADBCE"), ["x", "y"]).assign(degrees=False)
    true = map_distances(TRUE.assign(degrees=True), TRUE.index)
    assert map_distances(layout, TRUE.index) == pytest.approx(true, rel=1e-5)
    assert keys == DESCRIBED
    assert betrays(STORED.read_text()) and not betrays(study.to_toml())
    assert read_study(Upload("s.toml", study.to_toml().encode())) == study


@pytest.mark.parametrize("places", [TRUE.assign(degrees=True), (TRUE * 12345).round(1)])
def test_only_the_layout_is_kept_unless_asked_and_the_runs_are_the_same(places):
    hidden, kept = (NEAR.like(COUNTS, places, true_positions=keep) for keep in (False, True))
    tables = [simulate(study, 2, workers=1) for study in (hidden, kept)]
    assert [betrays(str(table.metadata), places) for table in tables] == [False, True]
    assert [betrays(study.to_toml(), places) for study in (hidden, kept)] == [False, True]
    assert not betrays(standard_study(COUNTS, places).to_toml(), places)
    assert read_study(Upload("s.toml", kept.to_toml().encode())) == kept == kept.like(COUNTS)
    assert rows_of(tables[0]).equals(rows_of(tables[1]))
    for table in tables:
        assert mismatches(table, Data(None, COUNTS, places)) == []
        assert mismatches(table, Data(None, COUNTS, places.set_axis([*"BACDE"])))


def test_a_models_own_coordinates_are_in_the_studys_unit():
    points = dict(zip(TRUE.index, TRUE.to_numpy(), strict=True))
    own = Study({"m": {"network": "even", "coordinates": points}}, degrees=True)
    assert own == Study({"m": {"network": "even"}}, coordinates=points, degrees=True)
    assert not betrays(own.to_toml())


def test_a_question_is_one_that_all_models_answer_and_not_all_alike():
    answers = {
        "a": {"shape": "tree", "same": "yes", "some": "x"},
        "b": {"shape": "tree", "same": "yes", "some": "y"},
        "c": {"shape": "web", "same": "yes"},
    }
    models = {name: {"network": "even", "answers": given} for name, given in answers.items()}
    study = Study(models, **QUICK)
    table = simulate(study, 1, workers=1)
    assert questions_of(table) == {"shape": {"a": "tree", "b": "tree", "c": "web"}}
    assert questions_of(table.select(["a", "b"])) == {"some": {"a": "x", "b": "y"}}
    assert questions_of(simulate(NEAR.like(COUNTS, TRUE.assign(degrees=True)), 1)) == {}
    assert read_study(Upload("s.toml", study.to_toml().encode())) == study


@pytest.mark.parametrize("answers", ["even", {"contact": 1}, {"contact": " "}])
def test_answers_must_be_words(answers):
    with pytest.raises(InputError, match=r"Model 'm'.*each question with its answer"):
        Study({"m": {"network": "even", "answers": answers}})
    with pytest.raises(InputError, match="under its heading"):
        Study({"m": {"network": "even"}}, answers={"contact": "even"})
