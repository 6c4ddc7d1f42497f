"""The size of a table beside the last release's, and what the seal adds to Parquet's checksums."""

import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from scipy.stats import multinomial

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
OWN = {
    "default": DEFAULT,
    "rich": RICH,
    "small": f"{DEFAULT}assemblages = 10\ntypes = 10\n",
}


def sizes(folder: Path) -> None:
    with released() as old:
        shipped = Path(old["RELEASE"], "sample_graphs")
        studies = {n: (shipped / f"{n}-study.toml").read_text() for n in ("mississippi", "region")}
        for name, text in (studies | OWN).items():
            (study := folder / "study.toml").write_text(text)
            then, now = folder / f"{name}-then.parquet", folder / f"{name}-now.parquet"
            for path, environment in ((then, old), (now, os.environ)):
                words = [sys.executable, "-W", "ignore", "-c", SIMULATE, str(study), str(path)]
                subprocess.run(words, env=environment, check=True)
            table = read_table(now)
            runs = [table.observation(row).sherds for row in np.flatnonzero(table.nodes).tolist()]
            shape, before = np.mean([run.shape for run in runs], axis=0), then.stat().st_size
            what = "{}, {:.0f} assemblages by {:.0f} types".format(name, *shape)
            report(f"{what}: size", now.stat().st_size / before, at_most=2)
            least = len(runs) * np.mean([noise_bytes(run) for run in runs[:100]])
            report("  the counts' entropy, at least", least / before)
            report("  with the edges as stored", (least + edge_bytes(now)) / before)


def noise_bytes(counts: np.ndarray) -> float:
    """What no coder can save: the entropy of drawing the sherds, even given the types' shares.

    The observed shares stand in for the true ones. They lack the unseen types, so this errs low.
    """
    random = np.random.default_rng(0)
    draws = ((int(row.sum()), row[row > 0] / row.sum()) for row in counts)
    nats = -sum(multinomial.logpmf(random.multinomial(*draw), *draw) for draw in draws)
    return float(nats / np.log(256))


def edge_bytes(path: Path) -> int:
    groups = pq.read_metadata(path).to_dict()["row_groups"]
    return sum(
        column["total_compressed_size"]
        for group in groups
        for column in group["columns"]
        if column["path_in_schema"].split(".")[0] in ("source", "target", "weight")
    )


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
