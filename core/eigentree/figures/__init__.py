"""Drawings shared by the dashboard and the report, so that both show the same thing."""
