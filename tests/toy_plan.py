"""A simulator that knows nothing of the library's models, for testing the runner alone."""

from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np

from eigentree.reference import NO_GRAPH, Run, naming_run
from eigentree.reference.table import rows_of
from eigentree.summaries import Data
from eigentree.support.edges import EdgeList


@dataclass(frozen=True)
class Toy:
    """Random trees with random counts. Run 3 of `b` is too poor, and run `fails` of it raises."""

    runs: int
    seed: int = 0
    fails: int | None = None
    pure_python: bool = False
    version: str = "1"
    models = ("a", "b")
    parameters = ("size",)

    running = nullcontext

    @property
    def total(self):
        return self.runs * len(self.models)

    @property
    def metadata(self):
        study = {"models": {model: {} for model in self.models}}
        return {"version": self.version, "study": study, "seed": self.seed}

    def run(self, model, number):
        rng = np.random.default_rng([self.seed, self.models.index(model), number])
        drawn = {"size": rng.random()}
        with naming_run(model, number, drawn):
            if (model, number) == ("b", self.fails):
                raise TimeoutError("too slow")
        if (model, number) == ("b", 3):
            return Run(drawn, Data.of_run(NO_GRAPH))
        children = np.arange(1, 6)
        tree = EdgeList(6, rng.integers(children), children, rng.random(5))
        return Run(drawn, Data.of_run(tree, rng.integers(1, 30, (6, 4))))


def same(a, b):
    return rows_of(a).to_pydict() == rows_of(b).to_pydict()


def stop_after(rows):
    def progress(done, total):
        if done >= rows:
            raise KeyboardInterrupt

    return progress


def flipped(content, bit):
    changed = bytearray(content)
    changed[bit // 8] ^= 1 << bit % 8
    return bytes(changed)
