"""From graphs to spectra, and from spectra to losses."""

from eigentree.spectra.loss import Comparison, spectral_loss
from eigentree.spectra.settings import Loss

__all__ = ["Comparison", "Loss", "spectral_loss"]
