"""The source is read by students, so a few of its habits are held in place."""

import ast
from collections import Counter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "tui_linreg"
NODES = [
    (path, node)
    for path in PACKAGE.rglob("*.py")
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
]


def is_a_truth_value(node):
    match node:
        case ast.Compare() | ast.UnaryOp(op=ast.Not()) | ast.Call(func=ast.Name(id="bool")):
            return True
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name.lstrip("_").startswith(("is_", "has_", "are_"))
    return False


def multiplies_by_a_truth_value(node):
    is_a_product = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
    return is_a_product and (is_a_truth_value(node.left) or is_a_truth_value(node.right))


def test_each_class_has_a_name_of_its_own():
    names = Counter(node.name for _, node in NODES if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_nothing_is_multiplied_by_a_truth_value_in_place_of_an_if():
    found = [(path.name, node.lineno) for path, node in NODES if multiplies_by_a_truth_value(node)]
    assert found == []


@pytest.mark.parametrize("text", ["[a] * bool(b)", "a * (b <= c)", "self._is_a * b", "(not a) * b"])
def test_that_such_a_product_would_be_seen(text):
    assert multiplies_by_a_truth_value(ast.parse(text, mode="eval").body)
