"""Finding the numbers and columns that a loop can reach, through objects, dicts and lists."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from math import prod
from types import CodeType, FrameType, FunctionType, MethodType
from typing import Any, NamedTuple

from .sites import Site, is_the_learners
from .values import SMALL, Selector, as_float, is_number, item_readers, selectors_of, shape_of

_DEEPEST = 4
_MOST_CHILDREN = 30
_MOST_FOUND = 300


class Address(NamedTuple):
    """Where a value is."""

    name: str  # as the learner would write it
    expression: str  # that gets it again

    def inside(self, name: str, expression: str | None = None) -> Address:
        return Address(
            self.name + name, self.expression + (name if expression is None else expression)
        )


class Holder(NamedTuple):
    """Something that holds a column."""

    expression: str
    value: Any
    selector: Selector


class Scope:
    """One look at some variables."""

    def __init__(self, variables: Iterable[tuple[str, Any]]) -> None:
        self.numbers: dict[str, float] = {}
        self.readers: dict[str, str] = {}  # an expression for each of those numbers
        self.holders: dict[str, Holder] = {}
        self.settings: list[float] = []  # of a library's optimizer
        self.trainable: list[str] = []  # the numbers that a library is to work gradients out for
        self.shapes: dict[str, tuple[int, ...]] = {}
        self._seen: set[int] = set()
        for name, value in variables:
            self._visit(Address(name, name), value, 0)

    def _visit(self, address: Address, value: Any, depth: int) -> None:
        if len(self.numbers) + len(self.holders) > _MOST_FOUND or depth > _DEEPEST:
            return
        try:
            if is_number(value):
                self._note(address, as_float(value))
                return
            for ending, selector in selectors_of(value):
                self.holders[address.name + ending] = Holder(address.expression, value, selector)
            shape = shape_of(value)
            if shape is not None:
                self._note_array(address, value, shape)
            elif hasattr(type(value), "zero_grad") and "param_groups" in vars(value):
                self._note_optimizer(address, value, depth)
            elif id(value) not in self._seen:
                self._seen.add(id(value))
                for child_place, child in _children(address, value):
                    self._visit(child_place, child, depth + 1)
        except Exception:  # their objects may raise anything, and that must not stop their program
            return

    def _note(self, address: Address, value: float) -> None:
        self.numbers[address.name] = value
        self.readers[address.name] = address.expression

    def _note_array(self, address: Address, value: Any, shape: tuple[int, ...]) -> None:
        self.shapes[address.name] = shape
        count = prod(shape)
        if count > SMALL:
            return
        for number, reader in enumerate(item_readers(value, "{}", shape)):
            name = address.name if count == 1 else f"{address.name}[{number}]"
            if getattr(value, "requires_grad", False) and value.is_leaf:
                self.trainable.append(name)
            found = eval(reader.format("value"), {"value": value})
            self._note(Address(name, reader.format(address.expression)), as_float(found))

    def _note_optimizer(self, address: Address, optimizer: Any, depth: int) -> None:
        for group in optimizer.param_groups:
            self.settings += [value for value in group.values() if type(value) is float]
            self.settings += group.get("betas", ())
        rate = address.inside(".lr", ".param_groups[0]['lr']")
        self._visit(rate, optimizer.param_groups[0]["lr"], depth)


def _children(address: Address, value: Any) -> Iterator[tuple[Address, Any]]:
    if isinstance(value, (list, tuple)):
        if len(value) <= SMALL:
            yield from ((address.inside(f"[{n}]"), item) for n, item in enumerate(value))
    elif isinstance(value, dict):
        if len(value) <= _MOST_CHILDREN:
            keys = [key for key in value if type(key) in (str, int)]
            yield from ((address.inside(f"[{key!r}]"), value[key]) for key in keys)
    elif _is_worth_opening(type(value)):
        yield from _attributes(address, value)


def _attributes(address: Address, value: Any) -> Iterator[tuple[Address, Any]]:
    attributes = getattr(value, "__dict__", {})
    for store in ("_parameters", "_modules"):  # where a PyTorch model keeps its own
        for key, child in attributes.get(store, {}).items():
            yield address.inside(f".{key}", f".{store}[{key!r}]"), child
    is_torch = "_parameters" in attributes or type(value).__module__.startswith("torch.")
    for key in [*attributes, *getattr(type(value), "__slots__", ())]:
        if not (is_torch and key.startswith("_")) and hasattr(value, key):
            yield address.inside(f".{key}"), getattr(value, key)


def _is_worth_opening(kind: type) -> bool:
    module = kind.__module__
    if module in ("__main__", "types", "argparse") or module.startswith(
        ("torch.nn", "torch.utils", "sklearn.preprocessing")
    ):
        return True
    filename = getattr(sys.modules.get(module), "__file__", None)
    return filename is not None and is_the_learners(filename)


class Reach(NamedTuple):
    """What a loop's text mentions, and that of the learner's functions that it may call."""

    names: list[str]
    literals: list[float]

    @classmethod
    def of(cls, site: Site, frame: FrameType) -> Reach:
        names = list(site.names)
        literals = list(site.literals)
        seen = set()
        for name in names:  # which grows as functions are found
            value = frame.f_locals.get(name, frame.f_globals.get(name))
            for function in _functions_of(value):
                if function not in seen and is_the_learners(function.__code__.co_filename):
                    seen.add(function)
                    for code in _codes_in(function.__code__):
                        names += [one for one in code.co_names if one not in names]
                        literals += [one for one in code.co_consts if type(one) in (int, float)]
                    literals += [one for one in function.__defaults__ or () if is_number(one)]
        return cls(names, [as_float(value) for value in literals])

    def variables(self, frame: FrameType) -> list[tuple[str, Any]]:
        """Those, and all the variables of the function that the loop is in."""
        local = frame.f_locals
        names = self.names if local is frame.f_globals else [*self.names, *local]
        found = {}
        for name in names:
            if name in local:
                found[name] = local[name]
            elif name in frame.f_globals:
                found[name] = frame.f_globals[name]
        return list(found.items())


def surroundings(frame: FrameType | None) -> Iterator[tuple[str, Any]]:
    """Every variable of the learner's, such as the points before they were scaled."""
    while frame is not None and is_the_learners(frame.f_code.co_filename):
        for name, value in list(frame.f_locals.items()):
            if not name.startswith("_"):
                yield f"{frame.f_code.co_name}:{name}", value
        frame = frame.f_back


def _functions_of(value: Any) -> list[FunctionType]:
    if isinstance(value, MethodType):
        value = value.__self__
    if isinstance(value, FunctionType):
        return [value]
    kind = value if isinstance(value, type) else type(value)
    if not _is_worth_opening(kind):
        return []
    members = [member for parent in kind.__mro__ for member in vars(parent).values()]
    members = [one.__func__ if isinstance(one, staticmethod) else one for one in members]
    return [member for member in members if isinstance(member, FunctionType)]


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes_in(constant)
