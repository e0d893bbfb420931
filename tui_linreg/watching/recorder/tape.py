"""What is kept of one loop: a row of numbers on entering it, and another after each pass.

The first few rows take a full look at the scope. After that only the numbers that can change are
read, by one compiled expression, which takes about a microsecond.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable
from math import nan
from struct import Struct
from time import perf_counter
from types import FrameType
from typing import Any

from .scope import Holder, Reach, Scope, surroundings
from .sites import Site, root_of
from .values import column_of

_FULL_LOOKS = 5  # rows
_LOOKS_WITH_COLUMNS = 3
_MOST_NAMES = 40
_MOST_SNAPSHOTS = 60
# A loop that only adds things up is left alone once it has had this much attention.
_FREE_PASSES = 5000
_FREE_ENTRIES = 200
MOST_BYTES = 400_000_000  # for a whole program
_MOST_BYTES_OF_ROWS = 160_000_000


class Store:
    """What the tapes of a program share: a clock, its columns and a budget."""

    def __init__(self) -> None:
        self.clock = 0  # counts rows
        self.columns: dict[bytes, int] = {}  # each is kept once, under a number
        self.by_number: list[bytes] = []
        self.size = 0
        self._began = perf_counter()
        self._spent = 0.0

    @property
    def has_time(self) -> bool:
        """For a look that we could do without."""
        return self._spent < 0.2 + (perf_counter() - self._began) / 3

    def keep(self, holders: dict[str, Holder]) -> dict[str, int]:
        began = perf_counter()
        kept = {}
        for name, holder in holders.items():
            column = column_of(holder.value, holder.selector)
            if column is None:
                continue
            if column not in self.columns and self.size + len(column) <= MOST_BYTES:
                self.columns[column] = len(self.columns)
                self.by_number.append(column)
                self.size += len(column)
            if column in self.columns:
                kept[name] = self.columns[column]
        self._spent += perf_counter() - began
        return kept


class Stream:
    """A column that is new on each pass, such as a batch."""

    def __init__(self, holder: Holder, longest: int) -> None:
        self.code = compile(holder.expression, "<stream>", "eval")
        self.selector = holder.selector
        self.longest = longest
        self.values = bytearray()
        self.sizes = array("q")


class Tape:
    def __init__(self, site: Site, store: Store, switch_off: Callable[[], None]) -> None:
        self.site = site
        self.names: list[str] = []  # of the numbers in a row, after its clock
        self.rows = bytearray()
        self.count = 0
        self.entries = array("q")  # the rows that were taken on entering
        self.snapshots: dict[int, dict[str, Any]] = {}  # fuller looks, by row
        self.histories: dict[int, dict[str, int]] = {}  # columns that it filled, by its last row
        self.streams: dict[str, Stream] = {}
        self.is_cut = False  # whether it stopped being recorded in mid-run
        self._store = store
        self._switch_off = switch_off
        self._reach: Reach | None = None
        self._early: list[tuple[int, Scope]] = []  # the first looks, each with its clock
        self._reshuffled: dict[str, Holder] = {}  # columns that are in a new order on each entry
        self._carries = False
        self._code: Any = None
        self._entry_code: Any = None
        self._packer = Struct("d")

    def enter(self, frame: FrameType, is_outermost: bool) -> None:
        self._reach = self._reach or Reach.of(self.site, frame)
        row = self.count
        self.entries.append(row)
        self._add_row(frame, self._entry_code)
        if self._is_a_fresh_start() and (row == 0 or self._store.has_time):
            self._take_snapshot(row, self._look(frame))
            if is_outermost and self._store.has_time:
                outside = Scope(surroundings(frame))
                self.snapshots[row]["outside"] = self._store.keep(outside.holders)
                self.snapshots[row]["outside numbers"] = list(outside.numbers.values())
        elif self._reshuffled:
            holders = {name: _again(one, frame) for name, one in self._reshuffled.items()}
            self.snapshots[row] = {"columns": self._store.keep(holders)}

    def passed(self, frame: FrameType) -> None:
        self._add_row(frame, self._code)
        if self.streams:
            self._add_batches(frame)
        if len(self.rows) > _MOST_BYTES_OF_ROWS or self._store.size > MOST_BYTES:
            self.is_cut = True
            self._switch_off()

    def abandon(self) -> None:
        """The pass was cut short, so only one of the parameters may have moved."""
        if self.count - 1 > self.entries[-1]:
            self.count -= 1
            del self._early[self.count :]
            del self.rows[self.count * self._packer.size :]

    def leave(self, frame: FrameType) -> None:
        passes = self.count - 1 - self.entries[-1]
        if self.entries[-1] in self.snapshots and "numbers" in self.snapshots[self.entries[-1]]:
            self._keep_histories(frame, passes)
        has_had_its_share = self.count > _FREE_PASSES or len(self.entries) > _FREE_ENTRIES
        if has_had_its_share and len(self.entries) > 1 and self._only_adds_up(passes):
            self._switch_off()

    def contents(self) -> dict[str, Any]:
        """As plain data. It may be asked for from another thread, in the middle of a pass."""
        names = self.names or self._names_to_follow()
        rows = bytes(self.rows) if self.names else self._packed_early_rows(names)
        streams = {
            name: (bytes(one.values), one.sizes[:]) for name, one in list(self.streams.items())
        }
        return self.site.facts() | {
            "names": names,
            "rows": rows,
            "entries": self.entries[:],
            "snapshots": dict(self.snapshots),
            "histories": dict(self.histories),
            "streams": streams,
            "literals": self._reach.literals if self._reach else [],
            "mentions": self._reach.names if self._reach else [],
            "trainable": self._early[0][1].trainable if self._early else [],
            "is_cut": self.is_cut,
        }

    # Rows

    def _add_row(self, frame: FrameType, code: Any) -> None:
        store = self._store
        store.clock += 1
        self.count += 1
        if code is None:
            self._add_early_row(frame)
            return
        try:
            values = eval(code, frame.f_globals, frame.f_locals)
            self.rows += self._packer.pack(store.clock, *values)
        except Exception:  # a variable is not set yet, or has become another kind of thing
            scope = self._look(frame)
            self.rows += self._packer.pack(store.clock, *_row_of(scope, self.names))
            self._compile(scope, for_entries=code is self._entry_code)
        store.size += self._packer.size

    def _add_early_row(self, frame: FrameType) -> None:
        scope = self._look(frame)
        self._early.append((self._store.clock, scope))
        row = self.count - 1
        if 0 < row < _LOOKS_WITH_COLUMNS and row not in self.entries:
            self._take_snapshot(row, scope)
            if row == 2 and 1 not in self.entries:
                self._find_batches(scope)
        scope.holders = {}  # or we would keep their large arrays alive
        if len(self._early) == _FULL_LOOKS:
            names = self._names_to_follow()
            self.rows += self._packed_early_rows(names)
            self.names = names
            self._packer = Struct(f"{1 + len(names)}d")
            self._compile(scope, for_entries=False)
            self._compile(scope, for_entries=True)

    def _look(self, frame: FrameType) -> Scope:
        assert self._reach is not None
        return Scope(self._reach.variables(frame))

    def _names_to_follow(self) -> list[str]:
        """Those that the loop sets, or that were seen to change during a pass."""
        scopes = [scope for _, scope in self._early]
        targets = {target for target, _, _ in self.site.assignments}
        containers = {target.partition("[")[0] for target in targets}
        names = []
        for name, value in scopes[-1].numbers.items() if scopes else ():
            is_set = name in targets or name.partition("[")[0] in containers
            has_changed = any(
                scopes[row].numbers.get(name, value) != scopes[row - 1].numbers.get(name, value)
                for row in range(1, len(scopes))
                if row not in self.entries
            )
            was_always_there = (
                name in scopes[0].numbers or root_of(name) in targets or "[" not in name
            )
            is_set = is_set or name in scopes[0].trainable
            if (is_set or has_changed) and was_always_there:  # not an item of a growing list
                names.append(name)
        names.sort(key=lambda name: root_of(name) in self.site.temporaries)
        return names[:_MOST_NAMES]

    def _packed_early_rows(self, names: list[str]) -> bytes:
        packer = Struct(f"{1 + len(names)}d")
        return b"".join(packer.pack(clock, *_row_of(scope, names)) for clock, scope in self._early)

    def _compile(self, scope: Scope, for_entries: bool) -> None:
        readers = []
        for name in self.names:
            is_unset = for_entries and root_of(name) in self.site.temporaries
            readers.append(
                "1e999 - 1e999" if is_unset else scope.readers.get(name, "1e999 - 1e999")
            )
        code = compile(f"[{', '.join(readers)}]", "<row>", "eval")  # 1e999 − 1e999 is NaN
        if for_entries:
            self._entry_code = code
        else:
            self._code = code

    def _last_two_rows(self) -> tuple[list[float], list[float]] | None:
        """Of the numbers that may be carried from one pass to the next."""
        if not self.names:
            return None
        size = self._packer.size
        before = self._packer.unpack(self.rows[-2 * size : -size])[1:]
        now = self._packer.unpack(self.rows[-size:])[1:]
        kept = [
            n for n, name in enumerate(self.names) if root_of(name) not in self.site.temporaries
        ]
        return [before[n] for n in kept], [now[n] for n in kept]

    # Entering again

    def _is_a_fresh_start(self) -> bool:
        """Rather than the next epoch of a descent that is under way."""
        rows = self._last_two_rows()
        if rows is None:
            return True
        fractions = [(old, new) for old, new in zip(*rows) if old % 1]
        self._carries = any(old == new for old, new in fractions)
        is_early = len(self.entries) <= 2
        return is_early or (not self._carries and len(self.snapshots) < _MOST_SNAPSHOTS)

    def _only_adds_up(self, passes: int) -> bool:
        if self._carries:
            return False
        sizes = self.snapshots[0]["sizes"]
        is_over_points = any(abs(passes - size) <= 1 for size in sizes)
        return is_over_points or passes <= 4 or len(self.entries) > _MOST_SNAPSHOTS

    # Columns

    def _take_snapshot(self, row: int, scope: Scope) -> None:
        columns = self._store.keep(scope.holders)
        self.snapshots[row] = {
            "numbers": scope.numbers,
            "settings": scope.settings,
            "shapes": scope.shapes,
            "columns": columns,
            "sizes": {len(self._column(number)) // 8 for number in columns.values()},
        }
        if len(self.entries) == 2 and row == self.entries[1]:
            first = self.snapshots[0]["columns"]
            for name, number in columns.items():
                if first.get(name, number) != number and self._is_drawn_from(number, [first[name]]):
                    self._reshuffled[name] = scope.holders[name]

    def _find_batches(self, scope: Scope) -> None:
        """A batch is new on each pass, and is made of the points or of their places."""
        first = self.snapshots[1]["columns"]
        second = self.snapshots[2]["columns"]
        steady = [number for name, number in second.items() if first.get(name) == number]
        longest = max((len(self._column(number)) for number in steady), default=0)
        for name, number in second.items():
            if first.get(name, number) == number:
                continue
            earlier = self._column(first[name])
            is_a_part = len(self._column(number)) <= len(earlier) < longest
            are_places = all(value % 1 == 0 for value in array("d", earlier[:64]))
            if is_a_part and (are_places or self._is_drawn_from(number, steady)):
                stream = self.streams[name] = Stream(scope.holders[name], len(earlier))
                stream.values += earlier
                stream.sizes.append(len(earlier) // 8)

    def _add_batches(self, frame: FrameType) -> None:
        for name, stream in list(self.streams.items()):
            try:
                batch = column_of(
                    eval(stream.code, frame.f_globals, frame.f_locals), stream.selector
                )
            except Exception:
                batch = None
            if batch is None or not 0 < len(batch) <= 2 * stream.longest:
                del self.streams[name]
            else:
                stream.values += batch
                stream.sizes.append(len(batch) // 8)
                self._store.size += len(batch)

    def _keep_histories(self, frame: FrameType, passes: int) -> None:
        """Lists with an item for each pass. They may hold the costs, or even the parameters."""
        if passes < 2:
            return
        filled = {root_of(target) for target, _, _ in self.site.assignments}
        holders = {}
        for name, holder in self._look(frame).holders.items():
            if root_of(name) in filled and root_of(name) not in self.site.temporaries:
                holders[name] = holder
        self.histories[self.count - 1] = self._store.keep(holders)

    def _is_drawn_from(self, number: int, others: list[int]) -> bool:
        column = self._column(number)
        return any(
            column[:8] in other and column[-8:] in other for other in map(self._column, others)
        )

    def _column(self, number: int) -> bytes:
        return self._store.by_number[number]


def _row_of(scope: Scope, names: list[str]) -> list[float]:
    return [scope.numbers.get(name, nan) for name in names]


def _again(holder: Holder, frame: FrameType) -> Holder:
    return holder._replace(value=eval(holder.expression, frame.f_globals, frame.f_locals))
