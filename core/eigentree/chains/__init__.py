"""Spanning trees by Markov chain Monte Carlo.

`energies` say what a tree costs. A step is one of the `proposals` and one of the `rules`, `tree`
holds what it does to a tree, and `kernels` the loops that run it. `chain` is the face of one chain
and `tempering` of a `ladder` of them. `sampling` runs several, for as long as `tuning` finds
necessary, and `counting` counts trees.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
