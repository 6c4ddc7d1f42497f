"""Priors of every form: their draws, their limits, and what a table records of them."""

import json

import numpy as np
import pytest
from scipy import stats

from eigentree import InputError, ReferenceTable, Study, read_study, simulate
from eigentree.models import priors_of
from eigentree.models.priors import recorded_prior
from eigentree.models.study import models_of
from eigentree.support.uploads import Upload

QUICK = {"network": "even", "generations": 3, "burn_in": 3, "assemblages": 5, "sherds": 200}


def prior(key, given):
    return models_of(Study({"m": {key: given}}, **QUICK))["m"].values[key]


def draws(key, given, count=2000):
    rng, parsed = np.random.default_rng(0), prior(key, given)
    return np.array([parsed.draw(rng) for _ in range(count)])


@pytest.mark.parametrize(
    ("given", "truth"),
    [
        ((0.1, 0.3), stats.uniform(0.1, 0.2)),
        ({"log": (1e-4, 0.1)}, stats.loguniform(1e-4, 0.1)),
        ({"log": np.array([1e-4, 0.1])}, stats.loguniform(1e-4, 0.1)),
        (stats.beta(2, 5), stats.beta(2, 5)),
        (stats.norm(0.1, 0.01), stats.norm(0.1, 0.01)),
    ],
)
def test_draws_and_density_follow_the_prior(given, truth):
    assert stats.kstest(draws("migration", given), truth.cdf).pvalue > 0.001
    values = np.array([-1, *truth.ppf([0.01, 0.4, 0.99]), 2])
    assert prior("migration", given).density(values) == pytest.approx(truth.pdf(values))


@pytest.mark.parametrize(
    "given", [(2, 5), {"log": (2, 5)}, stats.binom(3, 0.3, loc=2), stats.uniform(2, 3)]
)
def test_a_whole_prior_gives_the_probability_of_each_number(given):
    shares = np.bincount(draws("population", given, 3000), minlength=7) / 3000
    density = prior("population", given).density
    assert density(np.arange(7.0)) == pytest.approx(shares, abs=4 * 0.5 / 3000**0.5)
    assert density(np.arange(7) + 0.4).sum() == pytest.approx(1)


def test_a_whole_log_prior_has_both_ends():
    shares = prior("population", {"log": [1, 3]}).density(np.array([1, 2, 3]))
    assert shares == pytest.approx(np.diff(np.log([1, 2, 3, 4])) / np.log(4))


@pytest.mark.parametrize("given", [stats.randint(20, 23), stats.uniform(20, 2)])
def test_a_distribution_on_a_whole_setting_gives_whole_numbers(given):
    values = draws("population", given, 200)
    assert values.dtype.kind == "i" and set(values) == {20, 21, 22}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"log": [0, 0.1]}, "must start above 0"),
        ({"log": [-5, -3]}, "not their logarithms"),
        ({"log": [0.1, 0.01]}, "reversed"),
        ({"log": [0.1, 2]}, "from 0 to 1"),
        ({"log": 0.1}, r"log = \[low, high\]"),
        ({"log": [0.1, 0.2, 0.3]}, "this list has 3"),
        ({"log10": [0.1, 0.2]}, r"log = \[low, high\]"),
        (stats.norm(0.1, 0.1), "Use a bounded one"),
        (stats.beta(-1, 2), "no distribution of one number"),
        (stats.beta([1, 2], 2), "no distribution of one number"),
        (stats.beta, "must be a number"),
    ],
)
def test_a_bad_prior_is_named(given, cause):
    with pytest.raises(InputError, match=f"Model 'm'.*{cause}"):
        prior("migration", given)


def test_a_table_records_each_prior_and_its_scale():
    own = {"migration": stats.beta(2, 20), "innovation": {"log": (1e-5, 1e-3)}, "loci": (2, 4)}
    study = Study({"a": own, "b": {"innovation": stats.loguniform(1e-4, 1e-3)}}, **QUICK)
    table = simulate(study, 2)
    assert json.loads(json.dumps(table.metadata["study"])) == table.metadata["study"]
    assert {key: (str(one), one.log, one.whole) for key, one in priors_of(table, "a").items()} == {
        "migration": ("beta(2, 20)", False, False),
        "innovation": ("log-uniform from 1e-05 to 0.001", True, False),
        "loci": ("uniform from 2 to 4", False, True),
    }
    assert priors_of(table, "b")["innovation"].log
    other = simulate(Study({"a": own | {"loci": (2, 5)}}, **QUICK), 2, seed=1)
    assert set(priors_of(ReferenceTable.concat([table, other]), "a")) == {"migration", "innovation"}


def test_two_distributions_of_one_name_make_different_studies():
    one, other = (stats.rv_histogram((h, [0, 0.1, 0.2]), density=True)() for h in ([1, 2], [2, 1]))
    assert Study({"m": {"migration": one}}, **QUICK) == Study({"m": {"migration": one}}, **QUICK)
    assert Study({"m": {"migration": one}}, **QUICK) != Study({"m": {"migration": other}}, **QUICK)


def test_a_file_holds_a_log_prior_but_no_distribution():
    study = Study({"m": {"population": {"log": (10, 99)}}}, migration={"log": (0.01, 0.1)}, **QUICK)
    assert "migration = { log = [0.01, 0.1] }" in study.to_toml()
    assert read_study(Upload("s.toml", study.to_toml().encode())) == study
    with pytest.raises(InputError, match="cannot hold the SciPy"):
        Study({"m": {"migration": stats.beta(2, 5)}}, **QUICK).to_toml()


@pytest.mark.parametrize("record", [3, "ab", [1], ["a", "b"], {"log": [0, 1]}, {"distribution": 1}])
def test_a_damaged_record_is_no_prior(record):
    assert recorded_prior(record) is None
