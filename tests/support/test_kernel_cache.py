"""Each call is a new process, as a user's next command would be."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

HEAD = "from eigentree.support.compiler import compiled\n"
OUTER = """
from toy import inner
from toy.settings import STEP

@compiled
def outer(x):
    return inner.twice(x) + STEP
"""
CALL = """
from toy.outer import outer
print(outer(10), sum(outer.jitted.stats.cache_hits.values()))
"""

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def _toy_package(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("toy").mkdir()
    Path("toy/outer.py").write_text(HEAD + OUTER)
    Path("toy/inner.py").write_text(HEAD + "@compiled\ndef twice(x):\n    return 2 * x\n")
    Path("toy/settings.py").write_text("STEP = 1\n")


def call(before="", **variables):
    """The result, whether it came from disk, and the messages."""
    environment = {**os.environ, "NUMBA_CACHE_DIR": "cache", **variables}
    words = [sys.executable, "-B", "-c", before + CALL]
    done = subprocess.run(words, env=environment, capture_output=True, text=True, check=True)
    result, hits = map(int, done.stdout.split())
    return result, bool(hits), done.stderr


def test_an_edit_to_a_callee_or_a_constant_is_never_stale():
    assert [call(), call()] == [(21, False, ""), (21, True, "")]
    Path("toy/inner.py").write_text(Path("toy/inner.py").read_text().replace("2 *", "3 *"))
    assert call() == (31, False, "")
    Path("toy/settings.py").write_text("STEP = 5\n")
    assert call() == (35, False, "")
    assert len(list(Path("cache").rglob("outer*"))) == 1


def test_a_cache_that_is_cut_short_is_made_again():
    call()
    for file in Path("cache").rglob("*.kernel"):
        file.write_bytes(file.read_bytes()[:300])
    assert [call(), call()] == [(21, False, ""), (21, True, "")]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_gets_a_warning():
    result, _, messages = call("import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (99, 99))")
    assert result == 21
    assert "Set NUMBA_CACHE_DIR" in messages


def test_with_nowhere_to_write_it_gets_a_warning():
    for blocked in ("cache", "toy/__pycache__", "home"):
        Path(blocked).touch()
    home = str(Path("home").resolve())
    result, _, messages = call(HOME=home, XDG_CACHE_HOME=home, LOCALAPPDATA=home)
    assert result == 21
    assert "Set NUMBA_CACHE_DIR" in messages
