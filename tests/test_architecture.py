import ast
from pathlib import Path

import tui_linreg

PACKAGE = Path(tui_linreg.__file__).parent
LAYERS = ["descent", "run", "diagnosis", "session", "charts", "ui", "cli"]


def imports():
    """Pairs of a module's top-level name within the package and a name that it imports."""
    for path in PACKAGE.rglob("*.py"):
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((parts[0], alias.name.split(".")[0]) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.level in (0, len(parts)):
                yield parts[0], (node.module or "").split(".")[0]


def test_each_ui_library_has_one_importer():
    assert {module for module, name in imports() if name == "textual"} == {"ui"}
    assert {module for module, name in imports() if name == "plotext"} == {"charts"}


def test_imports_run_one_way():
    for module, name in imports():
        if name in LAYERS and module in LAYERS:
            assert LAYERS.index(name) < LAYERS.index(module), (module, name)
        elif name in ("charts", "ui"):
            raise AssertionError(f"{module} imports {name}")
