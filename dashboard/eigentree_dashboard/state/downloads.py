"""Files on their way to the user. Each is a job of its own, so none cancels another."""

from collections.abc import Callable
from functools import partial

import param

from eigentree.support import Progress
from eigentree_dashboard.state.jobs import Activity, Jobs


class Downloads(param.Parameterized):
    making = param.Parameter[dict[str, Activity]](doc="By job.")
    delivered = param.Parameter[tuple[str, bytes] | None](doc="The latest file.")

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(making={})  # type: ignore[no-untyped-call]
        self._jobs = jobs

    def start(self, filename: str, work: Callable[[Progress], bytes], of: object = None) -> None:
        """Deliver what `work` makes, unless that file is on its way and is `of` the same thing."""
        if (job := f"download {filename} {id(work) if of is None else of}") in self.making:
            return

        def show(done: int, total: int) -> None:
            self.making = {**self.making, job: Activity(f"Making {filename}", done, total)}

        def made(content: bytes) -> None:
            self.cancel(job)
            self.delivered = None  # The same file may come twice.
            self.delivered = filename, content

        show(0, 0)
        failed = partial(self.cancel, job)
        self._jobs.start(job, work, made, progress=show, failed=failed, quiet=True)

    def cancel(self, job: str) -> None:
        self._jobs.cancel(job)
        self.making = {name: state for name, state in self.making.items() if name != job}
