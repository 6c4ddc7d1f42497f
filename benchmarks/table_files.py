"""The size of a table beside the last release's, and what the seal adds to Parquet's checksums."""

import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from eigentree import InputError, Study, read_table, simulate
from eigentree.reference import table_bytes
from eigentree.support.uploads import Upload
from release import released
from timing import report

RUNS, FLIPS = 600, 4_000
SIMULATE = (
    "import eigentree as et, sys; study = et.read_study(sys.argv[1]); "
    f"et.simulate(study, {RUNS} // len(study.models), path=sys.argv[2])"
)
DEFAULT = '[models.m]\nnetwork = "complete"\n'
RICH = f"{DEFAULT}innovation = [0.001, 0.003]\ngenerations = 100\nburn_in = 500\n"


def sizes(folder: Path) -> None:
    with released() as old:
        shipped = Path(old["RELEASE"], "sample_graphs")
        studies = {n: (shipped / f"{n}-study.toml").read_text() for n in ("mississippi", "region")}
        for name, text in (studies | {"default": DEFAULT, "rich": RICH}).items():
            (study := folder / "study.toml").write_text(text)
            then, now = folder / f"{name}-then.parquet", folder / f"{name}-now.parquet"
            for path, environment in ((then, old), (now, os.environ)):
                words = [sys.executable, "-W", "ignore", "-c", SIMULATE, str(study), str(path)]
                subprocess.run(words, env=environment, check=True)
            table = read_table(now)
            runs = map(table.observation, np.flatnonzero(table.nodes).tolist())
            shapes = [run.sherds.shape for run in runs]
            what = "{}, {:.0f} assemblages by {:.0f} types".format(name, *np.mean(shapes, axis=0))
            report(f"{what}: size", now.stat().st_size / then.stat().st_size, at_most=2)


def unnoticed(content: bytes) -> int:
    """Of `FLIPS` single bits, those that leave a table which opens and differs."""
    whole, count = read_table(Upload("t", content)), 0
    frame = whole.to_frame()
    for bit in np.random.default_rng(0).choice(8 * len(content), FLIPS, replace=False).tolist():
        changed = bytearray(content)
        changed[bit // 8] ^= 1 << bit % 8
        try:
            table = read_table(Upload("t", bytes(changed)))
        except InputError:
            continue
        count += table.metadata != whole.metadata or not table.to_frame().equals(frame)
    return count


def damage() -> None:
    sealed = table_bytes(simulate(Study({"m": {"family": "uniform"}}), 50, workers=1))
    plain = io.BytesIO()
    rows = pq.read_table(io.BytesIO(sealed))
    pq.write_table(rows, plain, compression="zstd", write_page_checksum=True)
    report(
        f"unnoticed of {FLIPS:,} flips: Parquet's checksums alone", unnoticed(plain.getvalue()), ""
    )
    report("  with the seal", unnoticed(sealed), "", at_most=0)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sizes(Path(scratch))
    damage()
