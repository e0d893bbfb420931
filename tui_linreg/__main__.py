import atexit
import gc
import os
import sys
from contextlib import suppress
from types import ModuleType


def run() -> int:
    statuses: list[int] = []
    atexit.register(_leave_without_tidying, statuses)  # the first to register is the last to run
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here gains from its threads
    # A notebook sets this for its children, and Matplotlib will not load without that backend.
    os.environ.pop("MPLBACKEND", None)
    skip_plotexts_manual()
    gc.disable()  # imports make many objects and no garbage
    from .cli.main import main

    gc.freeze()  # spares the collector a walk through them, not least at exit
    gc.set_threshold(10_000)  # a table makes many objects too, and looking them over is slow
    gc.enable()
    statuses.append(main())
    return statuses[0]


def _leave_without_tidying(statuses: list[int]) -> None:
    """Every file is closed by now, and Python would spend 7 ms more on freeing its memory."""
    for status in statuses:  # there is none after a crash
        with suppress(OSError, ValueError):
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(status)


def skip_plotexts_manual() -> None:
    """plotext typesets its own manual as it is imported, which would be a sixth of our launch."""
    manual = ModuleType("plotext._doc.doc")
    vars(manual)["docs"] = None
    sys.modules[manual.__name__] = manual


if __name__ == "__main__":
    sys.exit(run())
