"""The function and the command in a real Jupyter kernel."""

import re
import sys
from base64 import b64decode
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from jupyter_client.manager import KernelManager
from PIL import Image


@pytest.fixture
def cell(tmp_path, monkeypatch):
    """Runs code in a fresh kernel, and gives what the notebook would show, by MIME type."""
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "settings"))  # so that it runs this Python
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    kernel = KernelManager()
    kernel.start_kernel(cwd=str(tmp_path))
    client = kernel.client()
    client.start_channels()

    def run(code):
        shown = {}

        def gather(message):
            content = message["content"]
            if message["msg_type"] == "stream":
                shown[content["name"]] = shown.get(content["name"], "") + content["text"]
            elif message["msg_type"] in ("execute_result", "display_data"):
                assert not shown.keys() & content["data"].keys(), "shown twice"
                shown.update(content["data"])

        reply = client.execute_interactive(code, output_hook=gather, timeout=120)["content"]
        assert reply["status"] == "ok", reply
        return shown

    try:
        client.wait_for_ready(timeout=120)
        yield run
    finally:
        client.stop_channels()
        kernel.shutdown_kernel(now=True)


def pixels(png):
    return np.array(Image.open(BytesIO(png)).convert("RGB"))


def has_points_and_line(image):
    colours = set(map(tuple, image.reshape(-1, 3).tolist()))
    return colours >= {(0x00, 0x72, 0xB2), (0xD5, 0x5E, 0x00)}


def test_a_learners_notebook(cell, tmp_path):
    """One kernel serves for all of it, as each takes seconds to start."""
    cell("from tui_linreg import fit; result = fit([1, 2, 3], [3, 5, 8], x_label='<b>', steps=5)")
    fresh = pixels(b64decode(cell("result.plot()")["image/png"]))
    assert has_points_and_line(fresh)

    html = cell("result")["text/html"]
    assert ("slope" in html, "<b>" in html) == (True, False)
    assert np.array_equal(pixels(b64decode(re.search('base64,(.*)"', html)[1])), fresh)

    # The command may be installed apart from the kernel, without the kernel's backend.
    cell("%env MPLBACKEND=a_backend_that_is_not_installed")
    shown = cell(f'!"{sys.executable}" -m tui_linreg --steps 1 --charts fit --figure a.png')
    assert "Completed at iteration 1" in shown["stdout"]
    assert has_points_and_line(pixels((tmp_path / "a.png").read_bytes()))

    cell("import matplotlib.pyplot as plt; plt.close(plt.figure())")
    charts = "result.plot('fit,surface,bowl')"
    light = pixels(b64decode(cell(charts)["image/png"]))
    cell("plt.style.use('dark_background')")
    assert np.array_equal(pixels(b64decode(cell(charts)["image/png"])), light)
    cell("result.plot().savefig('b.png', dpi=100)")
    assert np.array_equal(pixels((tmp_path / "b.png").read_bytes()), fresh)
    assert cell("plt.rcParams['text.color']")["text/plain"] == "'white'"

    warning = cell("fit([1, 2], [3, 5], x_label='x \\U00013000')")["stderr"]
    assert warning.count('lack the letters "\U00013000"') == 1
    assert "Glyph" not in warning

    cell(
        "from tui_linreg import watch\n"
        "def train(x, y, w=0, b=0):\n"
        "    for i in range(40):\n"
        "        w -= 0.01 * sum((w * p + b - q) * p for p, q in zip(x, y))\n"
        "        b -= 0.01 * sum(w * p + b - q for p, q in zip(x, y))\n"
    )
    html = cell("with watch() as run:\n    train([1, 2, 3], [3, 5, 8])\nrun")["text/html"]
    assert "The line that moved b is line 5 of its cell" in html
    assert has_points_and_line(pixels(b64decode(re.search('base64,(.*)"', html)[1])))
    in_the_cell = (
        "w = 0.0\nx, y = [1, 2, 3], [3, 5, 8]\nwith watch() as run:\n    for i in range(9):\n"
        "        w -= 0.01 * sum((w * p - q) * p for p, q in zip(x, y))\nassert run\nrun.steps"
    )
    assert cell(in_the_cell)["text/plain"] == "9"
