"""The finished runs of a table that is still being made, kept in a folder beside it.

A row does not depend on the others. So any saved stretch of rows is as good as a new one, and
whatever is missing or damaged can simply be simulated again.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pyarrow as pa
from filelock import FileLock, Timeout

from eigentree.reference.parquet import TABLE_ENDINGS, SavedRows, write_rows
from eigentree.reference.rows import joined, split_rounds
from eigentree.reference.runner.protocol import Runnable
from eigentree.reference.runner.workers import Stretch
from eigentree.support.atomic import require_writable, writing
from eigentree.support.errors import InputError

_SAVE_SECONDS = 2.0


class Journal:
    """Opening one only reads. The folder is made for the first runs, and goes with the last."""

    def __init__(self, folder: Path, plan: Runnable) -> None:
        self.folder, self._plan = folder, plan
        self.files: list[tuple[int, SavedRows]] = []
        """Those that are intact, each with the number of its first row."""
        with writing(folder):
            if folder.exists() and not folder.is_dir():
                raise InputError(f"{folder}: is in the way of the folder for finished runs.")
            for file in self._stretches():
                with suppress(InputError):
                    self.files.append((int(file.stem), SavedRows(file)))

    def _stretches(self) -> list[Path]:
        return sorted(self.folder.glob("[0-9]" * 9 + ".parquet"))

    def missing(self) -> list[range]:
        """The rows that are still to be simulated."""
        gaps, reached, total = [], 0, self._plan.total
        for start, file in sorted(self.files, key=lambda entry: entry[0]):
            gaps.append(range(reached, min(start, total)))
            reached = max(reached, start + file.count)
        return [gap for gap in (*gaps, range(reached, total)) if gap]

    @property
    def length(self) -> int:
        """The number of rows before the first gap."""
        return min([self._plan.total, *(gap.start for gap in self.missing())])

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

    def _save(self, held: list[Stretch]) -> None:
        if held:
            with writing(self.folder):
                self.folder.mkdir(exist_ok=True)
            file = self.folder / f"{held[0].start:09}.parquet"
            write_rows([joined(rows for _, rows in held)], file, self._plan.metadata)
            self.files.append((held[0].start, SavedRows(file)))

    def rows(self) -> Iterator[pa.Table]:
        """The saved rows in order, up to the first gap."""
        done, stop = 0, self.length
        for start, file in sorted(self.files, key=lambda entry: entry[0]):
            for rows, _ in map(split_rounds, file if start < stop else ()):
                new = rows.slice(0, max(stop - start, 0)).slice(max(done - start, 0))
                start += rows.num_rows
                done += new.num_rows
                yield new
        if done != stop:
            raise InputError(f"{self.folder}: saved runs went missing. Run this again.")

    def clear(self) -> bool:
        """Remove what `rows` gave, once it is safe elsewhere. Say whether later runs are left."""
        stop = self.length
        later = {file.path for at, file in self.files if at + file.count > stop}
        with writing(self.folder):
            for file in {*self._stretches(), *self.folder.glob(".*.tmp")} - later:
                file.unlink()
        with suppress(OSError):
            self.folder.rmdir()
        return bool(later)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The system holds the lock for this process, so the file that a kill leaves blocks nobody."""
    require_writable(path, TABLE_ENDINGS)
    target = path.resolve()
    file = target.with_name(f".{target.name}.lock")
    lock = FileLock(file, blocking=False)
    with writing(path):
        try:
            lock.acquire()
        except Timeout:
            raise InputError(
                f"{path}: is in use, for another simulation is already writing it. "
                "Wait for that one, stop it, or choose another file."
            ) from None
    try:
        yield
    finally:
        # Removed while still held: afterwards it might be the next simulation's.
        with suppress(OSError):
            file.unlink()
        lock.release()
