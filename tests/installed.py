"""Check an installed copy from an empty folder: python -m tests.installed PATH/tui-linreg"""

import subprocess
import sys
import tempfile

from tests.terminal import Terminal

with tempfile.TemporaryDirectory() as folder:
    report = subprocess.check_output([sys.argv[1], "--lesson", "outlier"], cwd=folder)
    assert b"slope = 4.6727" in report
    with Terminal([sys.argv[1], "--speed", "max"], cwd=folder) as terminal:
        terminal.until_shown("y = 98.7879x + 6.6667")
        terminal.send("q")
        assert terminal.until_exit() == 0
print("The installed copy runs.")
