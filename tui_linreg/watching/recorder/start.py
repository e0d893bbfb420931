"""What the learner's Python is asked to run. It loads this folder, and nothing else of ours."""

import os
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 9):  # noqa: UP036
        sys.exit("The program must run on Python 3.9 or later.")
    folder = os.path.dirname(os.path.abspath(__file__))  # noqa: PTH100, PTH120
    # Python puts this folder on the path, where our files' names could hide theirs.
    sys.path[:] = [
        entry for entry in sys.path if os.path.realpath(entry) != os.path.realpath(folder)
    ]

    import importlib
    import types

    package = sys.modules["_tui_recorder"] = types.ModuleType("_tui_recorder")
    package.__path__ = [folder]
    importlib.import_module("_tui_recorder.child").main(sys.argv[1])
