"""Graph files, count tables and coordinates, as other programs and people write them.

`docs/formats.md` says what is accepted. The way from bytes to a result is

    sheets -> header, names, columns -> layout -> values -> counting -> counts -> sites, grid
          |-> coordinates ---------------------------------------------------------^
          '-> tabular, matrices ---------.
    text ---> a parser for each format -> raw -> finishing -> reading -> collections

A `Selection` overrules the guesses on the first line, and `Roles` notes what each step settles.
`totals` and `measures` judge columns by their numbers, and `dates` reads those that give times.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
