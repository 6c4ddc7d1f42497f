"""A model choice, its checks and the way to reproduce them, as one file to take away."""

from eigentree.report.page import write_report

__all__ = ["write_report"]
