"""The finished runs of a table that is still being made, kept in a folder beside it.

A row depends only on the study, the seed and its number. So any saved stretch of rows is as good
as a new one, and whatever is missing or damaged can simply be simulated again.
"""

import json
import logging
import shutil
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import pyarrow as pa

from eigentree.reference.metadata import parse_metadata
from eigentree.reference.parquet import SavedRows, write_rows
from eigentree.reference.rows import joined
from eigentree.reference.runner import carrying_on
from eigentree.reference.runner.protocol import Runnable, total_rows
from eigentree.reference.runner.workers import Stretch
from eigentree.support.atomic import replacing, writing
from eigentree.support.errors import InputError, warn

_SAVE_SECONDS = 2.0
_GROUP_ROWS = 2_000
_MARKER = "study.json"
_STRETCHES = "[0-9]" * 9 + ".parquet"


class Journal:
    """Opening one refuses to touch anything that another study, seed or program wrote."""

    def __init__(self, path: Path, plan: Runnable) -> None:
        self._path, self._plan, self._total = path, plan, total_rows(plan)
        self._folder = path.parent / f"{path.name}.partial"
        self._saved: dict[int, SavedRows] = {}
        """The files whose rows are kept, by the number of the first."""
        with writing(path):
            self._table = self._earlier_table()
            stretches = self._claim_folder()
        self._finished = self._table is not None and self._table.count == self._total
        self._keep([*stretches.items(), *([(0, self._table)] if self._table else [])])

    def missing(self) -> list[range]:
        """The rows that are still to be simulated."""
        gaps, reached = [], 0
        for start, file in sorted(self._saved.items()):
            gaps.append(range(reached, min(start, self._total)))
            reached = max(reached, start + file.count)
        return [gap for gap in (*gaps, range(reached, self._total)) if gap]

    def record(self, stretches: Iterable[Stretch]) -> None:
        """Save the next rows every few seconds, and also when interrupted."""
        # Rows carry their position, so Ctrl-C cannot save them under another.
        held: list[Stretch] = []
        saved_at = time.monotonic()
        try:
            for stretch in stretches:
                if held and held[-1].start + held[-1].rows.num_rows != stretch.start:
                    self._save(held)
                    held = []
                held.append(stretch)
                if time.monotonic() - saved_at > _SAVE_SECONDS:
                    self._save(held)
                    held, saved_at = [], time.monotonic()
        finally:
            self._save(held)

    def rows(self, most: int | None = None) -> Iterator[pa.Table]:
        """The saved rows in order, up to the first gap."""
        done, stop = 0, self._total if most is None else most
        for start, file in sorted(self._saved.items()):
            if start > done or done == stop:
                return
            for rows in file:
                new = rows.slice(0, max(stop - start, 0)).slice(max(done - start, 0))
                start += rows.num_rows
                done += new.num_rows
                yield new

    def finish(self) -> None:
        """Put the whole table in place in one step, and remove the folder."""
        with writing(self._path):
            if not self._finished:
                whole = self._folder / "whole.parquet"
                about = carrying_on.recorded(self._plan, self.rows())
                write_rows(_regrouped(self.rows()), whole, about)
                if SavedRows(whole).count != self._total:
                    raise InputError(f"{self._folder}: saved runs went missing. Run this again.")
                # Hours may have passed, and something else may have been saved there since.
                table = self._earlier_table()
                if table and not carrying_on.same_runs(table, self.rows(table.count)):
                    self._refuse(self._path, carrying_on.EDITED)
                with replacing(self._path) as scratch:
                    shutil.move(whole, scratch)
            self._clear_folder()

    def _clear_folder(self) -> None:
        """Runs past the table's end, from a call that asked for more, are kept for the next."""
        spare = [file.path for at, file in self._saved.items() if at + file.count > self._total]
        kept = {*spare, self._folder / _MARKER} if spare else set()
        for file in sorted({*self._folder.iterdir()} - kept, key=lambda file: file.name == _MARKER):
            file.unlink()
        if spare:
            warn(f"{self._folder}: holds further runs, which a larger number of runs will use.")
        else:
            self._folder.rmdir()

    def _save(self, held: list[Stretch]) -> None:
        if held:
            file = self._folder / f"{held[0].start:09}.parquet"
            write_rows([joined(rows for _, rows in held)], file, self._plan.metadata)
            self._saved[held[0].start] = SavedRows(file)

    def _keep(self, files: list[tuple[int, SavedRows]]) -> None:
        outdated = [file for _, file in files if not carrying_on.is_summarised(file.columns)]
        for start, file in sorted(files, key=lambda entry: entry[1].count):
            if file not in outdated or (self._finished and file is self._table):
                self._saved[start] = file
        if self._finished and self._table in outdated:
            warn(
                f"{self._path}: is finished, and was left as it is. It lacks this release's "
                "summaries; simulate into a new file to get the same runs with them."
            )
        elif outdated and not self._finished:
            # Not `warn`, whose messages a command prints only when it ends.
            logging.getLogger(__name__).warning(
                "%s: the saved runs lack this release's summaries, so they are simulated again to "
                "add them. They will come out the same.",
                self._path,
            )

    def _earlier_table(self) -> SavedRows | None:
        if not self._path.exists():
            return None
        try:
            table = SavedRows(self._path)
        except InputError as error:
            cause = str(error).removeprefix(f"{self._path}: ").rstrip(".")
            raise self._refusal(
                self._path, f"exists, and is no reference table to carry on ({cause})"
            ) from error
        plan, models = self._plan, len(self._plan.models)
        self._refuse(self._path, carrying_on.other_origin(table.metadata, plan))
        self._refuse(self._path, carrying_on.edits(table, table.metadata, plan))
        if table.count > self._total:
            more = f"{table.count // models:,} runs of each model, which is more than {plan.runs:,}"
            self._refuse(self._path, f"already holds {more}")
        if table.count < self._total:
            self._refuse(self._path, carrying_on.other_release(table.metadata, table.columns, plan))
        return table

    def _claim_folder(self) -> dict[int, SavedRows]:
        """Make sure that the folder is this plan's, and give its stretches that are intact."""
        self._folder.mkdir(exist_ok=True)
        marker, stretches = self._folder / _MARKER, {}
        for file in self._folder.glob(_STRETCHES):
            try:
                saved = SavedRows(file)
            except InputError:
                continue
            if saved.sealed or not carrying_on.is_summarised(saved.columns):
                self._refuse(self._folder, carrying_on.other_origin(saved.metadata, self._plan))
                self._refuse(
                    self._folder,
                    carrying_on.other_release(saved.metadata, saved.columns, self._plan),
                )
                stretches[int(file.stem)] = saved
        # The marker has no checksum, so it is asked only when no stretch can answer.
        ours = f".{_MARKER}"
        if not stretches and not all(f.name.startswith(ours) for f in self._folder.iterdir()):
            try:
                about = parse_metadata(marker.read_bytes())
            except (FileNotFoundError, InputError) as error:
                raise self._refusal(self._folder, "holds files that are not runs") from error
            if any(self._folder.glob(_STRETCHES)):
                self._refuse(self._folder, carrying_on.other_origin(about, self._plan))
        with replacing(marker) as scratch:
            scratch.write_text(json.dumps(self._plan.metadata))
        return stretches

    def _refuse(self, where: Path, reason: str | None) -> None:
        if reason:
            raise self._refusal(where, reason)

    def _refusal(self, where: Path, reason: str) -> InputError:
        this = "this folder" if where == self._folder else "this one"
        return InputError(f"{where}: {reason}. Choose another file, or delete {this}.")


def _regrouped(batches: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Groups of one size, so that the file's bytes do not depend on how the rows arrived."""
    held = None
    for rows in batches:
        held = rows if held is None else joined([held, rows])
        while held.num_rows >= _GROUP_ROWS:
            yield held.slice(0, _GROUP_ROWS).combine_chunks()
            held = held.slice(_GROUP_ROWS)
    if held is not None and held.num_rows:
        yield held.combine_chunks()
