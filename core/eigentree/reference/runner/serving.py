"""How a worker process starts. Every simulation waits for its imports, so they are few."""

import os
import signal
import threading
import time


def serve(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive one that is killed."""

    def follow() -> None:
        while os.getppid() == first_parent:
            time.sleep(1)
        os._exit(1)

    # On Windows a launcher may stand between the two.
    first_parent = parent if os.name == "posix" else os.getppid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()
