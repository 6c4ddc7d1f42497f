"""The one rule for a verdict, under every loss and for every question, and its sentence."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from eigentree.choice.acceptance import leaders
from eigentree.choice.fit import MOST_RUNS, Fit
from eigentree.choice.forest import TREES, Forest
from eigentree.choice.posterior import Posterior
from eigentree.choice.questions import Question
from eigentree.choice.words import joined, quoted
from eigentree.support.types import Floats

Verdict = Literal["decided", "undecided", "no model fits"]

TOLD_APART = 0.65
"""Answers that are told apart less often than this lead together."""
ENOUGH = 0.8
"""The posterior that the leaders need together."""
_ERRORS = 1.96
_VAGUE = 0.25
"""An interval of the posterior that is wider than this shows that runs are lacking."""

MORE_RUNS = "Simulate more runs."
_OTHER_MODELS = "Widen the priors, or add other models."


@dataclass(frozen=True)
class Answer:
    """What the data say to one question."""

    title: str
    verdict: Verdict | None
    """None while the fit is being tested."""
    leaders: tuple[str, ...]
    """The most probable answer, and then any that are not told from it."""
    posteriors: Mapping[str, float | None]
    summary: str

    def __str__(self) -> str:
        return f"{self.title} {self.summary}".strip()


@dataclass(frozen=True, eq=False)
class Checked:
    """The slow part of a verdict. No trim, tolerance or prior changes it."""

    fit: Fit
    forest: Forest
    votes: Floats


@dataclass(frozen=True, eq=False)
class Case:
    """All that the verdict on one question rests on."""

    question: Question
    posterior: Posterior
    checked: Checked | None
    no_posterior: str
    """Why there is none, if there is none."""
    more_data: str
    """What would help when runs are not what is lacking."""

    def answer(self) -> Answer:
        shares = [None if np.isnan(share) else share for share in self._shares.tolist()]
        verdict, sentences = self._judged()
        summary = " ".join(filter(None, sentences))
        posteriors = dict(zip(self.question.answers, shares, strict=True))
        return Answer(self.question.title, verdict, tuple(self._leaders), posteriors, summary)

    def _judged(self) -> tuple[Verdict | None, list[str]]:
        if self.checked is None:
            lead = self._standing("leads") if self._leaders else self.no_posterior
            return None, [f"No verdict yet: {lead}."]
        fit = self.checked.fit
        if fit.all_rejected:
            count = len(fit.models)
            which = f"all {count} models compared" if count > 2 else "both models compared"
            return "no model fits", [
                f"No model fits: the test of fit rejects {which if count > 1 else 'the only model'}"
                ", so the posteriors do not say what made the data.",
                fit.explanation,
                _OTHER_MODELS,
            ]
        asides = [self._apart_from_priors(), self._rejections(fit)]
        if failures := self._failures(self.checked):
            reasons, advice = zip(*failures, strict=True)
            return "undecided", [
                f"Undecided: {'; and '.join(reasons)}.",
                *asides,
                *dict.fromkeys(advice),
            ]
        passing = [a for a in self._leaders if any(fit.models[m].passes for m in self._named([a]))]
        return "decided", [
            f"Decided: of the {len(self._allowed)} {self._kind}s compared, {self._standing()}; a "
            "random forest agrees, and the test of fit does not reject "
            f"{quoted(passing, 'or') if self._leaders[1:] else 'it'}.",
            *asides,
        ]

    def _failures(self, checked: Checked) -> list[tuple[str, str]]:
        """Each condition for "decided" that fails, or is within its error, with what would help."""
        ahead = self._leaders
        if not ahead:
            return [(self.no_posterior, "Raise the tolerance.")]
        if len(self._allowed) == 1:
            only = f"“{ahead[0]}” is the only {self._kind}"
            zeros = " with a prior above 0" * (len(self.question.answers) > 1)
            return [(only + zeros, "Add a rival to compare it with.")]
        rivals = [answer for answer in self._allowed if answer not in ahead]
        sure = self._alike(_ERRORS)
        value, low, high = self.posterior.of(self._models(ahead))
        _, first_low, first_high = self.posterior.of(self._models(ahead[:1]))
        vague = max(high - low, first_high - first_low) > _VAGUE
        if not rivals:
            if sure == ahead and not vague:
                return [(f"these data do not tell {quoted(ahead)} apart", self.more_data)]
            return [(f"these runs do not tell {quoted(ahead)} apart", MORE_RUNS)]
        failures = []
        if value < ENOUGH:
            advice = MORE_RUNS if vague or high >= ENOUGH else self.more_data
            failures.append((f"that is short of the {ENOUGH} needed", advice))
        elif self.posterior.of(self._models(sure))[1] < ENOUGH:
            failures.append((f"that is within Monte Carlo error of the {ENOUGH} needed", MORE_RUNS))
        elif set(rivals) <= set(self._alike(-_ERRORS)):
            failures.append((f"{quoted(rivals)} may be no different", MORE_RUNS))
        if doubt := self._forest_doubt(checked, rivals):
            failures.append((doubt, failures[0][1] if failures else MORE_RUNS))
        failures += self._misfit(checked.fit)
        if failures:
            failures[0] = (f"{self._standing()}, but {failures[0][0]}", failures[0][1])
        return failures

    def _forest_doubt(self, checked: Checked, rivals: list[str]) -> str:
        shares = self.question.summed(checked.forest.weighed(checked.votes, self.posterior.priors))
        votes = dict(zip(self.question.answers, np.nan_to_num(shares).tolist(), strict=True))
        rival = max(rivals, key=votes.__getitem__)
        ours, theirs = max(votes[answer] for answer in self._leaders), votes[rival]
        if theirs > ours:
            return f"a random forest picks “{rival}”"
        error = np.sqrt(max(ours + theirs - (ours - theirs) ** 2, 0) / TREES)
        return "" if ours - theirs > _ERRORS * error else f"a random forest may pick “{rival}”"

    def _misfit(self, fit: Fit) -> list[tuple[str, str]]:
        tests = [fit.models[model] for model in self._named(self._leaders)]
        standing = [test for test in tests if not test.rejected]
        if any(test.passes for test in tests):
            return []
        if not standing:
            reason = "none of them fits" if self._leaders[1:] else "it does not fit"
            return [(reason, _OTHER_MODELS)]
        best = max(standing, key=lambda test: (test.testable, test.p_value))
        if not best.testable:
            return [("there are too few runs to test the fit", MORE_RUNS)]
        reason = f"the fit is within Monte Carlo error of rejection ({best})"
        return [(reason, MORE_RUNS if best.runs < MOST_RUNS else _OTHER_MODELS)]

    @property
    def _kind(self) -> str:
        return "answer" if self.question.name else "model"

    @cached_property
    def _shares(self) -> Floats:
        return self.question.summed(self.posterior.shares)

    @cached_property
    def _allowed(self) -> list[str]:
        """By falling posterior. A prior of 0 rules an answer out, however like the winner it is."""
        names, priors = self.question.answers, self.question.summed(self.posterior.priors)
        return [names[i] for i in np.argsort(-self._shares, kind="stable") if priors[i]]

    @cached_property
    def _leaders(self) -> list[str]:
        return self._alike(0)

    def _alike(self, errors: float) -> list[str]:
        """The most probable, and those not told from it even with so many standard errors added."""
        best = alike = leaders(self._shares) > 0
        if self.checked and best.any():
            rates, error = self.checked.forest.told_apart[self.question.name]
            alike = best | ((rates + errors * error)[best].min(axis=0) < TOLD_APART)
        chosen = {name for name, near in zip(self.question.answers, alike, strict=True) if near}
        return [name for name in self._allowed if name in chosen]

    def _models(self, answers: Iterable[str]) -> list[int]:
        given = (model for answer in answers for model in self.question.models(answer).tolist())
        return [model for model in given if self.posterior.priors[model]]

    def _named(self, answers: Iterable[str]) -> list[str]:
        assert self.checked is not None
        names = list(self.checked.fit.models)
        return [names[model] for model in self._models(answers)]

    def _standing(self, verb: str = "is the most probable,") -> str:
        """Such as "“a” is the most probable, with posterior 0.93 (0.90 to 0.95)"."""
        value, low, high = self.posterior.of(self._models(self._leaders))
        under = "just under " * (value < ENOUGH <= round(value, 2))
        figure = f"posterior {under}{value:.2f} ({low:.2f} to {high:.2f})"
        given = " under the priors given" * bool(np.ptp(self.posterior.priors))
        if self._leaders[1:]:
            lacking = "data" if self._alike(_ERRORS) == self._leaders else "runs"
            alike = f"{quoted(self._leaders)}, which these {lacking} do not tell apart"
            return f"{alike}, lead with {figure} together{given}"
        return f"“{self._leaders[0]}” {verb} with {figure}{given}"

    def _apart_from_priors(self) -> str:
        """What the data alone favour, and what the priors do. With equal priors, nothing."""
        posterior, names = self.posterior, np.array(self.question.answers)
        if not (np.ptp(posterior.priors) and self._leaders):
            return ""
        sizes = np.bincount(self.question.given)
        rates = self.question.summed(posterior.accepted / posterior.simulated) / sizes
        favoured, best = (names[leaders(one) > 0].tolist() for one in (rates, self._shares))
        data = f"The data alone favour {quoted(favoured)}" + " equally" * (len(favoured) > 1)
        if len(favoured) == 1 and not self.question.name:
            first, second = np.argsort(-rates, kind="stable")[:2].tolist()
            factor = posterior.bayes_factor(first, second)
            data += f", with a Bayes factor of {factor} over “{names[second]}”"
        if best == favoured:
            return f"{data}; the priors do not change which {self._kind} leads."
        if len(best) > 1:
            return f"{data}; it is the priors that make the tie."
        return f"{data}; it is the priors that put “{best[0]}” first."

    def _rejections(self, fit: Fit) -> str:
        """Every answer that no model of it can give is named, so no prior or tie can hide one."""
        tests = list(fit.models.values())
        best = {
            answer: max((tests[m] for m in self.question.models(answer)), key=lambda t: t.p_value)
            for answer in self.question.answers
        }
        rejected = [f"“{a}” ({test})" for a, test in best.items() if test.rejected]
        return f"The test of fit rejects {joined(rejected)}." if rejected else ""
