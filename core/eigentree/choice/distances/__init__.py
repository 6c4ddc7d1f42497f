"""The ways to measure how near a run is to an observation. `catalogue.py` lists them."""
