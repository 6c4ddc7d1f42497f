"""The standard study, and the pilot that judges any study by its first runs."""

import re

import numpy as np
import pandas as pd
import pytest

from eigentree import Data, InputError, Study, read_study, simulate, simulate_counts, standard_study
from eigentree.choice import resolve
from eigentree.files import read_sites
from eigentree.models import make_plan, mismatches, priors_of, questions_of, study_of
from eigentree.reference import fill_table
from eigentree.support.errors import collect_warnings
from eigentree.support.uploads import Upload
from eigentree.workflow import first_runs, try_out

COUNTS = pd.DataFrame(np.random.default_rng(0).integers(1, 60, (12, 6)))
MAP = pd.DataFrame(np.random.default_rng(1).random((12, 2)), columns=["x", "y"])
PHASES = pd.Series(np.arange(12) % 4)
QUICK = {"network": "even", "generations": 5, "burn_in": 30, "population": 20}
MODELS = {"free": {"migration": (0.1, 0.5)}, "close": {"migration": (0.01, 0.1)}}


def pilot(study, counts):
    """The warnings that the first runs give."""
    plan = make_plan(study, 1000, seed=0)
    data, table = resolve(counts, None), fill_table(first_runs(plan))
    with collect_warnings() as warnings:
        try_out(data, plan, table)
    return warnings


def test_its_models_differ_only_in_what_is_tested():
    with collect_warnings() as warnings:
        frame = make_plan(standard_study(COUNTS, MAP), 1, seed=0).study.to_frame().map(repr)
    differing = set(frame.index[frame.nunique(axis=1) > 1])
    contact = {"network", "clusters", "bridge", "decay"}
    assert differing == {*contact, "conformist_bias", "anti_conformist_bias", "fashion", "answers"}
    assert not warnings


@pytest.mark.parametrize(
    ("given", "contact", "nuisances"),
    [
        ({}, ["even", "clustered"], {"migration"}),
        ({"coordinates": MAP}, ["even", "clustered", "distance"], {"migration", "front"}),
        ({"coordinates": MAP, "dates": PHASES}, ["even", "clustered", "distance"], {"migration"}),
        ({"coordinates": MAP, "one_site": True}, [], set()),
        ({"coordinates": MAP * 0, "dates": PHASES}, [], set()),
    ],
)
def test_it_crosses_the_questions_that_the_data_can_answer(given, contact, nuisances):
    study = standard_study(COUNTS, **given)
    table = simulate(study, 1, workers=1)
    questions = {q: [*dict.fromkeys(a.values())] for q, a in questions_of(table).items()}
    assert questions.pop("copying") == ["unbiased", "conformist", "anti-conformist", "fashion"]
    assert questions == ({"contact": contact} if contact else {})
    assert len(study.models) == 4 * (len(contact) or 1)
    always = {"innovation", "generations", "sherds_per_pot", "occupation", "occupation_spread"}
    always.add("typology")
    assert set(priors_of(table, study.models[0])) == always | nuisances
    assert read_study(Upload("s.toml", study.to_toml().encode())) == study == study_of(table)
    assert mismatches(table, Data(None, COUNTS, **given)) == []


def test_its_priors_never_look_at_what_was_counted():
    shuffled = pd.DataFrame(np.random.default_rng(2).permuted(COUNTS, axis=1))
    assert standard_study(shuffled) == standard_study(COUNTS)


@pytest.mark.parametrize("shape", [(3, 2), (3, 3000), (400, 30), (2000, 5)])
@pytest.mark.parametrize("most", [1, 400])
def test_it_takes_tables_of_any_shape(shape, most):
    counts = pd.DataFrame(np.full(shape, most))
    assert {*standard_study(counts).to_frame().loc["assemblages"]} == {shape[0]}


@pytest.mark.parametrize(
    ("counts", "cause"),
    [
        (COUNTS / 7, "percentages"),
        (COUNTS[:2], "at least 3 assemblages with sherds, and the table has 2"),
        (COUNTS * 10**4, "holds 2[0-9,]+ sherds, and at most 4,998,800"),
        (COUNTS * 1e18, "sherds, and at most"),
        ([], "DataFrame"),
    ],
)
@pytest.mark.parametrize("match", [standard_study, Study(MODELS, **QUICK).like])
def test_what_cannot_be_imitated_is_refused_in_the_tables_own_terms(match, counts, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        match(counts)
    assert not re.search("sample_sizes|Model|must be a whole", str(refusal.value))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["mississippi/counts.txt", "dated/munsingen.csv"])
def test_it_makes_tables_like_real_ones(archive, name):
    with collect_warnings():
        counts, _ = read_sites(archive / name)
    study = standard_study(counts)
    assert pilot(study, counts) == []
    assert (simulate_counts(study, "even").max(axis=None) == 1) == (counts.max(axis=None) == 1)


def test_the_pilot_warns_only_of_data_unlike_the_runs():
    study = Study(MODELS, **QUICK, top_up=True).like(COUNTS)
    assert pilot(study, simulate_counts(study, "close", seed=9)) == []
    flat = pd.DataFrame(np.outer(COUNTS.sum(axis=1), [0.5, 0.1, 0.1, 0.1, 0.1, 0.1]).round())
    (warning,) = pilot(study, flat)
    assert "nothing like these counts" in warning and "against" in warning


def test_a_sparse_table_is_refused_with_a_cure_that_works():
    scraps = pd.DataFrame(np.eye(6, dtype=int), index=[f"pit {n}" for n in range(6)])
    counts, study = pd.concat([COUNTS, scraps]), Study(MODELS, **QUICK)
    with pytest.raises(InputError, match=r"too sparse.*6 of 18.*--min-sherds 5: pit 0, pit 1"):
        pilot(study.like(counts), counts)
    assert not any("poor" in warning for warning in pilot(study.like(COUNTS), COUNTS))


def test_barren_models_are_not_blamed_on_the_table():
    study = Study(MODELS, **QUICK, initial_traits=1, innovation=0).like(COUNTS)
    with pytest.raises(InputError, match=r"cannot fill a table.*innovation"):
        pilot(study, COUNTS)


@pytest.mark.parametrize("sites", [3, 7, 45, 95, 130, 400])
def test_any_number_of_sites_gets_a_whole_number_of_generations(sites):
    counts = pd.DataFrame(np.random.default_rng(sites).integers(1, 30, (sites, 5)))
    low, high = standard_study(counts).to_frame().loc["generations"].iloc[0]["log"]
    assert low == round(low) and high / low == pytest.approx(2.5 / 0.04, rel=0.15)
