"""What its summaries add to the time of an unbiased run."""

import time
from contextlib import nullcontext

from eigentree import Study, read_study, sample_file
from eigentree.models import Plan, warm_up
from eigentree.reference import Run
from eigentree.reference.runner.batch import simulate_batch
from timing import report

RUNS, REPEATS, BATCH_SECONDS = 100, 3, 0.1


class _Timed:
    """One model of a study, which adds up the time of its runs."""

    total, parameters, pure_python, running = RUNS, (), False, nullcontext

    def __init__(self, study: Study, model: str) -> None:
        self._plan = Plan(study, RUNS, seed=0)
        self.models, self.metadata, self.seconds = (model,), self._plan.metadata, 0.0

    def run(self, model: str, number: int) -> Run:
        began = time.thread_time()
        made = self._plan.run(model, number)
        self.seconds += time.thread_time() - began
        return made


def added_share(study: Study, model: str) -> float:
    """In batches of the length that the runner hands to a worker."""
    plan = _Timed(study, model)
    shares = []
    for _ in range(REPEATS):
        plan.seconds, began, done = 0.0, time.thread_time(), 0
        while done < RUNS:
            size = max(int(BATCH_SECONDS * done / (time.thread_time() - began)), 1) if done else 1
            simulate_batch(plan, done, done + size)
            done += size
        shares.append((time.thread_time() - began) / plan.seconds - 1)
    return sorted(shares)[REPEATS // 2]


def main() -> None:
    warm_up()
    valley, region = (read_study(sample_file(f"{n}-study.toml")) for n in ("mississippi", "region"))
    for what, study, model in [
        ("the default model, 30 assemblages", Study({"m": {"network": "complete"}}), "m"),
        ("Mississippi complete, 20 assemblages", valley, "complete"),
        ("Mississippi split, 20 assemblages", valley, "split"),
        ("the region's distance, 24 sites on a map", region, "distance"),
        ("even, 300 sites", Study({"m": {"network": "even"}}, assemblages=300, sherds=50), "m"),
    ]:
        report(f"summaries add to {what}", 100 * added_share(study, model), "%", at_most=25)


if __name__ == "__main__":
    main()
