import gc
import os
import sys


def run() -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # nothing here gains from its threads
    # A notebook sets this for its children, and Matplotlib will not load without that backend.
    os.environ.pop("MPLBACKEND", None)
    gc.disable()  # imports make many objects and no garbage
    from .cli.main import main

    gc.freeze()  # spares the collector a walk through them, not least at exit
    gc.enable()
    return main()


if __name__ == "__main__":
    sys.exit(run())
