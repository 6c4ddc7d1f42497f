"""Opens the question that a link describes, keeping every setting that can be kept."""

from collections.abc import Sequence
from functools import partial

from eigentree.support import InputError, Progress
from eigentree_dashboard.state.answers import Answers
from eigentree_dashboard.state.link import Link, Settings
from eigentree_dashboard.state.question import Question
from eigentree_dashboard.state.settings import KEYS, QuestionSettings

_JOB = "link settings"
_Refused = list[tuple[str, str, InputError]]


def open_question(answers: Answers, link: Link, codec: QuestionSettings, given: Settings) -> None:
    answers.jobs.cancel(_JOB)
    question, valid = codec.opening, []
    for key in KEYS:
        if key in given:
            with link.reading(key, given[key]):
                question = codec.read(question, key, given[key])
                valid.append((key, given[key]))

    def sift() -> None:
        before = answers.question

        def done(outcome: tuple[Question, _Refused]) -> None:
            if answers.question is before:
                answers.pose(outcome[0])
                for refused in outcome[1]:
                    link.ignore(*refused)

        work = partial(_one_by_one, codec, valid)
        answers.jobs.start(_JOB, work, done, failed=answers.go_back, quiet=True)

    if question is not answers.question:
        answers.pose(question, otherwise=sift)


def _one_by_one(
    codec: QuestionSettings, settings: Sequence[tuple[str, str]], progress: Progress
) -> tuple[Question, _Refused]:
    """Valid settings may have no answer together, such as a weighted loss and a graph without."""
    question, refused = codec.opening, []
    for key, text in settings:
        try:
            changed = codec.read(question, key, text)
            scores = changed.score(progress=progress)
            scores.under(None, changed.acceptance_for(scores))
        except InputError as error:
            refused.append((key, text, error))
        else:
            question = changed
    return question, refused
