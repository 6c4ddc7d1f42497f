"""From losses to a choice between models."""
