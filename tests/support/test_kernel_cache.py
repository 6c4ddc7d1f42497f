"""Each call is a new process, as a user's next command would be."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

HEAD = "from eigentree.support.compiler import compiled\n"
OUTER = """
from toy import inner

@compiled
def outer(x):
    return inner.twice(x) + 1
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
    Path("toy/__init__.py").write_text("__version__ = '1'\n")


def call(**variables):
    """The result, whether it came from disk, and the messages."""
    environment = {**os.environ, "NUMBA_CACHE_DIR": "cache", **variables}
    words = [sys.executable, "-B", "-c", CALL]
    done = subprocess.run(words, env=environment, capture_output=True, text=True, check=True)
    result, hits = map(int, done.stdout.split())
    return result, bool(hits), done.stderr


def test_an_edit_to_a_callee_or_a_new_release_is_never_stale():
    assert [call(), call()] == [(21, False, ""), (21, True, "")]
    Path("toy/inner.py").write_text(Path("toy/inner.py").read_text().replace("2 *", "3 *"))
    assert call() == (31, False, "")
    Path("toy/__init__.py").write_text("__version__ = '2'\n")
    assert call() == (31, False, "")


def test_with_nowhere_to_write_it_gets_a_warning():
    for blocked in ("cache", "toy/__pycache__", "home"):
        Path(blocked).touch()
    home = str(Path("home").resolve())
    result, _, messages = call(HOME=home, XDG_CACHE_HOME=home, LOCALAPPDATA=home)
    assert result == 21
    assert "Set NUMBA_CACHE_DIR" in messages
