"""Reference tables: simulated graphs, each with its model and parameters."""

from eigentree.reference.parquet import read_table, write_table
from eigentree.reference.table import ReferenceTable

__all__ = ["ReferenceTable", "read_table", "write_table"]
