"""Conformity as a rule of the majority."""

from eigentree.models.transmission.copying.way import Way

CONFORMITY = Way(
    "conformity",
    "now and then copy the commonest type",
    lambda bias, chance, _: bias._replace(commonest=chance),
)
