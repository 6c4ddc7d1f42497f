import os
import subprocess
import sys
from pathlib import Path

import pytest

import eigentree as et
from eigentree.support.atomic import replacing

COUNTS = "site,a,b\nŁódź,9,1\nB,5,5\nC,1,9\n"
COMMANDS = {
    ".gml": ["seriate", "counts.csv"],
    ".csv": ["order", "counts.csv"],
    ".png": ["sample", "--grid", "3x3", "--depth", 2, "--beta", 1],
    ".parquet": ["simulate", et.sample_file("mississippi-study.toml"), "--runs", 1],
    ".html": [
        *("report", et.sample_file("mississippi-continuity.gml")),
        *("--table", et.sample_file("mississippi-table.parquet")),
    ],
}


@pytest.fixture(autouse=True)
def _counts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("counts.csv").write_text(COUNTS, "utf-8")


@pytest.mark.parametrize("suffix", COMMANDS)
@pytest.mark.parametrize("fault", ["long", "dangling", "loop", "folder", "read-only"])
def test_an_output_that_cannot_be_written_gets_a_message(cli, monkeypatch, suffix, fault):
    output = Path(("x" * 300 if fault == "long" else "out") + suffix)
    if fault in ("dangling", "loop"):
        output.symlink_to(output if fault == "loop" else "gone/away")
    elif fault == "folder":
        output.mkdir()
    elif fault == "read-only":  # No mode of a folder stops root, so the refusal is imitated.

        def refuse(*_):
            raise PermissionError(13, "Permission denied")

        monkeypatch.setattr(Path, "touch", refuse)
    result = cli(*COMMANDS[suffix], "-o", output)
    assert result.exit_code == 2
    assert f"Error: {output}: " in result.stderr


@pytest.mark.parametrize("suffix", COMMANDS)
def test_every_command_refuses_another_ending_in_the_same_words(cli, suffix):
    result = cli(*COMMANDS[suffix], "-o", "out.docx")
    assert result.exit_code == 2 and not Path("out.docx").exists()
    assert suffix in result.stderr.partition("Error: out.docx: end the name in ")[2]


def test_a_name_needs_an_ending_only_where_that_picks_the_format(cli):
    assert "end the name in" in cli(*COMMANDS[".gml"], "-o", "out").stderr
    assert cli(*COMMANDS[".parquet"], "-o", "out").exit_code == 0


def test_a_file_reaches_the_disk_before_it_takes_the_name(monkeypatch):
    target, seen = Path("x" * 250), []
    monkeypatch.setattr(os, "fsync", lambda _: seen.append(target.exists()))
    with replacing(target) as scratch:
        scratch.write_text("new")
    assert (seen[0], target.read_text()) == (False, "new")


def test_a_failed_write_leaves_the_old_file_and_a_link_is_written_through():
    Path("link").symlink_to("counts.csv")
    with pytest.raises(ZeroDivisionError), replacing("link") as scratch:
        scratch.write_text(f"{1 / 0}")
    assert Path("counts.csv").read_text("utf-8") == COUNTS
    with replacing("link") as scratch:
        scratch.write_text("new")
    assert Path("counts.csv").read_text() == "new"
    assert sorted(map(str, Path().iterdir())) == ["counts.csv", "link"]


def test_a_legacy_console_gets_escapes_for_what_it_cannot_spell():
    words = [sys.executable, "-c", "from eigentree.cli.main import app; app()", *COMMANDS[".gml"]]
    done = subprocess.run(
        words, env={**os.environ, "PYTHONIOENCODING": "cp1252"}, capture_output=True
    )
    assert done.returncode == 0
    assert r"\u0141ód\u017a" in done.stdout.decode("cp1252")
