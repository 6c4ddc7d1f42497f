"""A flipped bit is noticed or harmless, wherever it falls."""

import json
import os

import numpy as np
import pyarrow.parquet as pq
import pytest

from eigentree import InputError, read_table, write_table
from eigentree.reference import fill_table, save_table, table_bytes
from eigentree.support.uploads import Upload
from toy_plan import Toy, flipped, same, stop_after


def test_no_flip_changes_a_table_unnoticed():
    content = table_bytes(fill_table(Toy(3)))
    table, opened = read_table(Upload("t", content)), 0
    # One bit of every byte, so pages, seal, footer and metadata all get their turn.
    for byte, bit in enumerate(np.random.default_rng(0).integers(8, size=len(content))):
        try:
            again = read_table(Upload("t.parquet", flipped(content, 8 * byte + bit)))
        except InputError as error:
            assert str(error).startswith("t.parquet: ")
        else:
            assert same(again, table) and again.metadata == table.metadata
            opened += 1
    assert opened < 25  # The seal's own mark, which no value depends on.


def test_other_programs_can_check_the_pages(tmp_path):
    write_table(fill_table(Toy(3)), path := tmp_path / "t.parquet")
    column = pq.read_metadata(path).row_group(0).column(4)
    last = column.data_page_offset + column.total_compressed_size - 1
    assert pq.read_table(path, page_checksum_verification=True).num_rows == 6
    path.write_bytes(flipped(path.read_bytes(), 8 * last))
    with pytest.raises(OSError, match="checksum"):
        pq.read_table(path, page_checksum_verification=True)


@pytest.mark.slow
def test_no_flip_in_a_journal_reaches_the_table(tmp_path):
    path, folder = tmp_path / "t.parquet", tmp_path / "t.parquet.partial"
    with pytest.raises(KeyboardInterrupt):
        save_table(Toy(3), path, workers=1, progress=stop_after(3))
    (stretch,), whole = folder.iterdir(), fill_table(Toy(3))
    content = stretch.read_bytes()
    for bit in np.random.default_rng(0).integers(8 * len(content), size=40):
        folder.mkdir(exist_ok=True)
        stretch.write_bytes(flipped(content, bit))
        save_table(Toy(3), path)
        assert same(read_table(path), whole)
        path.unlink()


def test_a_damaged_table_is_not_built_on_or_replaced(tmp_path):
    save_table(Toy(3), path := tmp_path / "t.parquet")
    path.write_bytes(damaged := flipped(path.read_bytes(), 4000))
    with pytest.raises(InputError, match="damaged"):
        save_table(Toy(4), path)
    assert path.read_bytes() == damaged


def test_every_file_is_on_disk_before_it_gets_its_name(tmp_path, monkeypatch):
    flushed, renamed, fsync, replace = set(), [], os.fsync, os.replace

    def watched_fsync(descriptor):
        flushed.add((os.fstat(descriptor).st_ino, os.fstat(descriptor).st_size))
        fsync(descriptor)

    def watched_replace(old, new):
        renamed.append((os.stat(old).st_ino, os.stat(old).st_size) in flushed)  # noqa: PTH116
        replace(old, new)

    monkeypatch.setattr(os, "fsync", watched_fsync)
    monkeypatch.setattr(os, "replace", watched_replace)
    save_table(Toy(3), tmp_path / "t.parquet")
    assert len(renamed) >= 2 and all(renamed)


@pytest.mark.parametrize(
    "about",
    [
        {"parts": 3},
        {"parts": [3]},
        {"parts": [{"study": {"models": 3}}]},
        {"study": {"models": {"a": None}}},
        {"study": "x"},
        {"seed": "seven"},
        {"format": [1]},
        {"version": {}},
        [],
        "{",
        "[" * 100_000,
    ],
    ids=lambda about: str(about)[:30],
)
def test_damaged_metadata_is_named(tmp_path, about):
    write_table(fill_table(Toy(1)), path := tmp_path / "t.parquet")
    text = about if isinstance(about, str) else json.dumps(about)
    pq.write_table(pq.read_table(path).replace_schema_metadata({"eigentree": text}), path)
    with pytest.raises(InputError, match=r"t\.parquet: Its metadata is damaged"):
        read_table(path)
