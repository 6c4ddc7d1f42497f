"""One seed gives one table, however the work is shared out or interrupted."""

from dataclasses import replace
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pyarrow.parquet as pq
import pytest

from eigentree import InputError, ReferenceTable, read_table, write_table
from eigentree.reference import (
    Pace,
    SimulationError,
    fill_table,
    growing_tables,
    save_table,
    saved_runs,
    unusable_note,
    why_not_carry_on,
)
from eigentree.reference.runner import journal, pace
from eigentree.reference.table import rows_of
from eigentree.support import limits
from eigentree.support.errors import collect_warnings
from eigentree.support.progress import silent
from toy_plan import Toy, same, stop_after


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t.parquet"


def interrupt(plan, path, rows):
    with pytest.raises(KeyboardInterrupt):
        save_table(plan, path, workers=1, progress=stop_after(rows))
    return sorted(path.with_name(f"{path.name}.partial").glob("0*.parquet"))


def carry_on(plan, path):
    """Finish the table, check it, and say how many rows were kept."""
    seen = []
    save_table(plan, path, progress=lambda done, _: seen.append(done))
    assert same(read_table(path), fill_table(plan))
    return seen[0]


def test_a_file_holds_what_memory_would(path):
    with collect_warnings() as warnings:
        save_table(Toy(9), path, workers=3)
    table, saved = fill_table(Toy(9), workers=1), read_table(path)
    assert same(table, saved) and saved.metadata == {**table.metadata, "format": 3}
    assert "1 of 9 runs of 'b'" in warnings[0] and list(path.parent.iterdir()) == [path]


def test_lost_runs_are_told_of_in_good_grammar_unless_they_are_negligible():
    table = fill_table(Toy(50), workers=1)
    assert table.nodes[7] == 0 and unusable_note(table) is None
    assert unusable_note(table.take(range(98))).startswith("1 of 49 runs of 'b' has no graph. ")
    assert unusable_note(table.take([1, 7, 7])).startswith("2 of 3 runs of 'b' have no graph")


def test_only_the_damaged_stretch_is_simulated_again(path, monkeypatch):
    monkeypatch.setattr(journal, "_SAVE_SECONDS", -1)
    files = interrupt(Toy(30), path, 20)
    sizes = [pq.read_metadata(file).num_rows for file in files]
    files[1].write_bytes(files[1].read_bytes()[:100])
    assert len(files) > 2 and carry_on(Toy(30), path) == sum(sizes) - sizes[1]


def test_ctrl_c_just_after_a_save_repeats_no_rows(path, monkeypatch):
    save, interruptions = journal.Journal._save, [KeyboardInterrupt]

    def save_then_interrupt(*arguments):
        save(*arguments)
        if interruptions:
            raise interruptions.pop()

    monkeypatch.setattr(journal, "_SAVE_SECONDS", -1)
    monkeypatch.setattr(journal.Journal, "_save", save_then_interrupt)
    with pytest.raises(KeyboardInterrupt):
        save_table(Toy(5), path)
    assert carry_on(Toy(5), path) == 1


def test_a_journal_serves_a_shorter_table_too(path):
    saved = sum(pq.read_metadata(file).num_rows for file in interrupt(Toy(30), path, 20))
    assert carry_on(Toy(4), path) == 8
    assert carry_on(Toy(30), path) == saved and list(path.parent.iterdir()) == [path]


def test_a_journal_without_runs_binds_nobody(path):
    assert interrupt(Toy(5, seed=1), path, 0) == []
    assert carry_on(Toy(5), path) == 0


def test_another_release_adds_nothing_and_never_advises_deleting(path):
    interrupt(Toy(9), path, 2)
    with pytest.raises(InputError, match=r"partial: holds runs of Eigentree 1, which 2") as info:
        save_table(Toy(9, version="2"), path)
    assert "delete" not in str(info.value)
    save_table(Toy(9), path)
    save_table(Toy(9, version="2"), path)
    assert read_table(path).metadata["version"] == "1"
    with pytest.raises(InputError, match=r"parquet: holds runs of Eigentree 1"):
        save_table(Toy(10, version="2"), path)


def test_a_path_can_be_asked_about_without_writing(path):
    assert saved_runs(Toy(9), path) == 0 and not list(path.parent.iterdir())
    save_table(Toy(4), path)
    assert saved_runs(Toy(9), path) == 4
    saved = sum(pq.read_metadata(file).num_rows for file in interrupt(Toy(30), path, 20))
    before = sorted(path.parent.rglob("*"))
    assert saved_runs(Toy(30), path) == 4 + saved // 2
    for plan, name, cause in [
        (Toy(30, seed=1), path.name, "seed 0"),
        (Toy(3), path.name, "already holds 4"),
        (Toy(3), "t.csv", r"end the name in \.parquet"),
    ]:
        with pytest.raises(InputError, match=cause):
            saved_runs(plan, path.with_name(name))
    assert sorted(path.parent.rglob("*")) == before


def test_other_libraries_are_recorded_with_their_runs(path, monkeypatch):
    save_table(Toy(2), path)
    first = nx.__version__
    monkeypatch.setattr(nx, "__version__", "99.0")
    with collect_warnings() as warnings:
        save_table(Toy(3), path)
    table = read_table(path)
    old, new = table.metadata["libraries"]
    assert f"networkx {first}" in old and f"numpy {np.__version__}" in old
    assert "networkx 99.0" in new and "different libraries" in warnings[0]
    assert table.to_frame()["run_libraries"].tolist() == [old] * 4 + [new] * 2


def test_a_table_saved_there_meanwhile_is_not_replaced(path):
    other = fill_table(Toy(1, seed=1))
    with pytest.raises(InputError, match="replaced meanwhile"):
        save_table(Toy(3), path, progress=lambda *_: write_table(other, path))
    assert same(read_table(path), other)
    path.unlink()
    assert carry_on(Toy(3), path) == 6


@pytest.mark.parametrize("rows", [range(10, 20), range(10), [2, 3, 0, 1, *range(4, 20)]])
@pytest.mark.parametrize("writer", ["pyarrow", "eigentree"])
def test_an_edited_table_opens_but_is_not_carried_on(path, rows, writer):
    save_table(Toy(10), path)
    if writer == "pyarrow":
        pq.write_table(pq.read_table(path).take(list(rows)), path)
    else:
        table = read_table(path)
        write_table(ReferenceTable(rows_of(table).take(list(rows)), table.metadata), path)
    before = path.read_bytes()
    assert why_not_carry_on(read_table(path), Toy(10)) == "was edited after it was simulated"
    with pytest.raises(InputError, match="was edited"):
        save_table(Toy(10), path)
    assert path.read_bytes() == before


def test_a_table_that_was_only_rewritten_is_carried_on(path):
    write_table(fill_table(Toy(6)), path)
    pq.write_table(pq.read_table(path), path, compression="gzip", row_group_size=5)
    assert carry_on(Toy(9), path) == 12


def test_a_second_simulation_is_refused_and_harms_nothing(path):
    link, refusals = path.with_name("link.parquet"), []
    link.symlink_to(path)

    def intrude(done, total):
        for name in (path, link):
            with pytest.raises(InputError, match="another simulation is already writing"):
                save_table(Toy(9), name)
            refusals.append(done)

    save_table(Toy(9), path, progress=intrude)
    assert len(refusals) > 2 and carry_on(Toy(9), link) == 18


@pytest.mark.parametrize("name", ["x" * 300, "x" * 252, "absent/t", "dangling", "loop", "."])
def test_an_output_that_cannot_be_written_is_refused_before_any_run(tmp_path, name):
    (tmp_path / "dangling").symlink_to(tmp_path / "absent" / "t")
    (tmp_path / "loop").symlink_to(tmp_path / "loop")
    with pytest.raises(InputError, match=r"cannot be written|does not exist"):
        save_table(Toy(1), tmp_path / name, progress=stop_after(0))
    assert len(list(tmp_path.iterdir())) == 2


def test_a_failed_run_is_named_and_those_before_it_are_kept(path):
    for fill in (fill_table, lambda plan: save_table(plan, path)):
        with pytest.raises(SimulationError, match=r"'b' failed in run 20, with size = 0\.") as info:
            fill(Toy(50, fails=20))
        assert isinstance(info.value.__cause__, TimeoutError)
        assert info.value.table.runs == {"a": 21, "b": 20}
    assert len(read_table(path)) == carry_on(Toy(50), path) == 41


def test_a_table_that_could_not_be_opened_is_refused_early(monkeypatch):
    monkeypatch.setattr(limits, "TABLE_EDGES", 100_000)
    with pytest.raises(InputError, match="Too many edges"):
        fill_table(Toy(20_000), progress=stop_after(5_000))


def test_a_growing_table_stays_balanced():
    tables = list(growing_tables(Toy(40), every=0, progress=silent))
    assert len(tables) > 2 and all(len(set(table.runs.values())) == 1 for table in tables)
    assert same(tables[-1], fill_table(Toy(40)))


def test_a_cancelled_table_is_given_and_grows_on():
    tables, seen = [], []
    with pytest.raises(KeyboardInterrupt):
        tables.extend(growing_tables(Toy(60), every=1e9, progress=stop_after(20)))
    assert len(tables[-1]) >= 20

    def grown(plan, start):
        watch = lambda done, _: seen.append(done)  # noqa: E731
        return list(growing_tables(plan, every=1e9, progress=watch, start=start))[-1]

    whole = grown(Toy(60), tables[-1])
    assert seen[0] == len(tables[-1]) and same(whole, fill_table(Toy(60)))
    assert grown(Toy(60), whole) is grown(Toy(2), whole) is whole
    with pytest.raises(InputError, match="seed 0, not 1"):
        grown(replace(Toy(60), seed=1), whole)
    assert "different study" in why_not_carry_on(ReferenceTable.concat([whole] * 2), Toy(200))


def test_time_left_counts_only_new_runs(monkeypatch):
    clock = iter([100, 110, 700, 7300, 7400])
    monkeypatch.setattr(pace, "time", SimpleNamespace(monotonic=lambda: next(clock)))
    describe = Pace().describe
    assert [describe(done, 2000) for done in (1000, 1200, 1500, 1600, 2000)] == [
        "1,000 of 2,000 runs",
        "1,200 of 2,000 runs, 40 s left",
        "1,500 of 2,000 runs, 10 min left",
        "1,600 of 2,000 runs, 80 min left",
        "2,000 of 2,000 runs",
    ]
