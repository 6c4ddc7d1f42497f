"""The last release, taken from the history, as a baseline to run beside the present code."""

import io
import os
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

COMMIT = "6109b63"
WARM_UP = "from eigentree import chains, models; chains.warm_up(); models.warm_up()"


@contextmanager
def released() -> Iterator[dict[str, str]]:
    """Environment variables under which `sys.executable` imports that commit.

    Its files are in the folder `RELEASE`. Its first use waits for the compiler, so run `WARM_UP`.
    """
    checkout = Path(__file__).parents[1]
    packed = subprocess.check_output(["git", "archive", COMMIT], cwd=checkout)
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(fileobj=io.BytesIO(packed)) as tar:
        root = Path(scratch, "release")
        tar.extractall(root, filter="data")
        data = root / "installed" / "eigentree_data"
        data.mkdir(parents=True)
        (data / "__init__.py").touch()
        for name in ("assets", "sample_graphs"):
            (data / name).symlink_to(root / name)
        (root.parent / "shared").symlink_to(checkout.parent / "shared")
        path = os.pathsep.join(map(str, [root / "core", root / "dashboard", data.parent]))
        yield {**os.environ, "PYTHONPATH": path, "RELEASE": str(root)}
