"""From a table of counts to a graph that links the assemblages most alike."""

from eigentree.seriation.graph import resampled_graphs, seriate
from eigentree.seriation.orders import FrequencyOrders, frequency_orders

__all__ = ["FrequencyOrders", "frequency_orders", "resampled_graphs", "seriate"]
