"""Does any model fit? There is one test, whatever the loss."""

from eigentree.choice.fit.result import LEVEL, Fit
from eigentree.choice.fit.testing import MOST_RUNS, NEAREST_SHARE, fit_of, tested_rows

__all__ = ["LEVEL", "MOST_RUNS", "NEAREST_SHARE", "Fit", "fit_of", "tested_rows"]
