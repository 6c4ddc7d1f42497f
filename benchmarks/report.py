"""`eigentree report` against the last release, each as a whole command in a process of its own.

python benchmarks/report.py [--nodes 300] [--runs 1000] [--repeats 1] [--no-example]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from release import released
from timing import best_seconds, report

_COMMAND = "from eigentree.cli.main import app; app()"
# The release writes the table, so that both can read it.
_MAKE_INPUTS = """
import sys
import networkx as nx, numpy as np, eigentree as et

nodes, runs, name = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
random = np.random.default_rng(0)

def tree(reach):
    graph = nx.Graph()
    for node in range(1, nodes):
        parent = int(random.integers(max(node - reach, 0), node))
        graph.add_edge(parent, node, weight=random.uniform(0.02, 0.3))
    return graph

models = {f"reach {reach}": [tree(reach) for _ in range(runs)] for reach in (3, 4, 5, 6, 8)}
et.write_table(et.ReferenceTable.from_graphs(models), f"{name}.parquet")
et.write_graph(tree(5), f"{name}.gml")
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=300)
    parser.add_argument("--runs", type=int, default=1000, help="of each of five models")
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--no-example", action="store_true", help="time only the big graphs")
    given = parser.parse_args()
    with released() as old, tempfile.TemporaryDirectory() as scratch:

        def python(env: Mapping[str, str], *words: object) -> None:
            command = [sys.executable, "-c", *map(str, words)]
            subprocess.run(command, env=env, cwd=scratch, check=True, capture_output=True)

        def seconds(env: Mapping[str, str], files: Sequence[object], repeats: int) -> float:
            words = ("report", files[0], "--table", files[1], "-o", "report.html")
            return best_seconds(lambda: python(env, _COMMAND, *words), repeats)

        python(old, _MAKE_INPUTS, 12, 30, "small")
        python(old, _MAKE_INPUTS, given.nodes, given.runs, "big")
        for env in (old, os.environ):  # Neither is timed while it compiles.
            seconds(env, ("small.gml", "small.parquet"), 1)
        example = ("mississippi-continuity.gml", "mississippi-table.parquet")
        then = [Path(old["RELEASE"], "sample_graphs", name) for name in example]
        cases: list[tuple[str, Sequence[object]]] = [
            ("that release's example", then),
            (f"{5 * given.runs:,} graphs of {given.nodes} nodes", ("big.gml", "big.parquet")),
        ]
        for what, files in cases[given.no_example :]:
            before, after = (seconds(env, files, given.repeats) for env in (old, os.environ))
            report(f"report on {what}, last release", before, "s")
            report(f"report on {what}", after, "s")
            report(f"report on {what}, speed-up", before / after, at_least=1)


if __name__ == "__main__":
    main()
