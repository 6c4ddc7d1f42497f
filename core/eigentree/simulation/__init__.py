"""Models of cultural transmission, run many times and seriated into a reference table."""

from eigentree.simulation.run import simulate_counts, warm_up
from eigentree.simulation.study import Study, read_study
from eigentree.simulation.tables import simulate

__all__ = ["Study", "read_study", "simulate", "simulate_counts", "warm_up"]
