"""The one grammar of a cell: what it is, and where its digits stand.

It reads a cell's shape, in which every digit is a 9. A column of any length has few shapes, so the
grammar runs once for each, and NumPy then takes the digits of all the cells that share it. A shape
that the grammar cannot account for, character by character, is text.
"""

import re
from dataclasses import dataclass, field
from enum import Enum
from functools import cache, lru_cache

LONGEST_CELL = 400
TYPOGRAPHY = str.maketrans("−–’\xa0\u202f\u2009０１２３４５６７８９．，－", "--'   0123456789.,-")
MAGNITUDES = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}
_NINES = str.maketrans("012345678", "9" * 9)
_CURRENCY = r"(?:[A-Z]{0,2}[$£¥€₹₩₽₺₪฿¢￥]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|kr\.?|zł|Kč|円|元)"
_UNIT = (
    rf"(?:{_CURRENCY}|[%‰℃CF]|(?:[°º]|deg) ?[CFK]?"
    r"|[GMkcdmµμun]?(?:m|g|s|[lL]|V|A|W|Wh|J|N|K|Hz|Pa|B|[ΩΩ]|mol|bar|cal)[9²³]?"
    r"|(?i:h|hrs?|min|sec|days?|yrs?|years?|months?|hours?|minutes?|seconds?|met(?:er|re)s?"
    r"|ft|in|mi|miles|lbs?|oz|sq ?ft|mph|mpg|rpm|ppm|psi|ohms?|rad|dollars?|units?|percent))"
    r"(?:/\w+)?"
)
_ONLY_DIGITS_AND_MARKS = re.compile(r"[-+9.,]*(?:[eE][-+]?9+)?")
# Digits as they may be written under each decimal mark: 1,234.5 or 12,34,567.8 or 1 234,5.
_WRITTEN = {
    mark: re.compile(rf"(?:9*|9{{1,3}}(?:[{group}' ]999)+|99?(?:,99)+,999)(?:[{mark}]9*)?")
    for mark, group in (".,", ",.")
}
_MONTHS = "january february march april may june july august september october november december"
_MONTH = {name[:size]: n for n, name in enumerate(_MONTHS.split(), 1) for size in (3, 4, 9)}
_PART = r"([a-z]{3,9}|9{1,4})(?:st|nd|rd|th)?"
# These three are slow to compile, so that waits for a cell that is not a number.
_TIME = r"(9{1,4}):(99?(?:\.9+)?)(?::(99?(?:\.9+)?))? ?([ap]m)?"
_DATE = (
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{_PART}([-/., ']{{1,2}}){_PART}"
    rf"(?:[-/., ]{{1,2}}{_PART})?(?:(?:t|,? +){_TIME} ?(?:z|utc|gmt)?(?:([-+]99):?(99)?)?)?"
)
_QUARTER = r"(9999)?[-/ ]?q(9)(?(1)|[-/ ]?(9999))"
_MISSING = re.compile(
    r"(?i:n/?a|n\.a\.|nan|null|none|nil|missing|[-+]?inf(?:inity)?|#[A-Z/9]+[!?]?)|[-—*?. ]*"
)
_PADDED = re.compile(r"""\s*(?:=?(['"])(.*)\1|(.*?))(?:\s+#.*)?\s*""", re.DOTALL)
Span = tuple[int, int]  # of characters in a cell; empty where the cell has no such part
_NOTHING = (0, 0)
_USUAL_SEPARATORS = ("-", "/", ".", ". ")  # within a date


class Kind(Enum):
    NUMBER = "number"
    DATE = "date"
    TIME = "time"
    MISSING = "empty"
    WORD = "text"

    @property
    def is_value(self) -> bool:
        return self is not Kind.MISSING and self is not Kind.WORD


@dataclass(frozen=True, eq=False)
class Form:
    kind: Kind
    # A number: its digits and its exponent. A date or time: three parts of the date, then hours,
    # minutes, seconds, and the hours and minutes of its zone. A month's name is a plain number.
    spans: tuple[Span | int, ...] = ()
    # The ways to read it. A number: by decimal mark, its decimal places. A date: by answer to
    # --date-order, what each part is, with Y for a year of two digits; "" needs no answer.
    places: dict[str, int] = field(default_factory=dict)
    orders: dict[str, str] = field(default_factory=dict)
    marks: str = ""  # the punctuation within it
    is_negative: bool = False
    currency: str = ""
    magnitude: str = ""  # such as K, which may yet be a unit
    unit: str = ""  # for a time, am or pm
    may_be_a_ratio: bool = False  # 9:5 may be five past nine, or nine to five

    @property
    def is_bare(self) -> bool:
        return not (self.currency or self.magnitude or self.unit)


WORD, MISSING = Form(Kind.WORD), Form(Kind.MISSING)


def form_of(cell: str) -> Form:
    return form_of_shape((cell if cell.isascii() else cell.translate(TYPOGRAPHY)).translate(_NINES))


def kind_of(cell: str) -> Kind:
    return form_of(cell).kind


def unquoted(cell: str) -> str:
    """Without the quotes that CSV leaves on: '1', and a spreadsheet's ="1"."""
    return (
        match[2] if (match := re.fullmatch(r"""=?(['"])(.*)\1""", cell.strip())) else cell.strip()
    )


@lru_cache(maxsize=8192)
def form_of_shape(shape: str) -> Form:
    padded = _PADDED.fullmatch(shape) if len(shape) <= LONGEST_CELL else None
    if padded is None:
        return WORD
    start, end = padded.span(2 if padded[1] else 3)
    if _MISSING.fullmatch(shape, start, end):
        return MISSING
    if "9" not in shape:
        return WORD
    is_bare = _ONLY_DIGITS_AND_MARKS.fullmatch(shape, start, end)
    if match := _number_pattern(with_words=not is_bare).fullmatch(shape, start, end):
        return _number(match) or _moment(shape.lower(), start, end)
    return _moment(shape.lower(), start, end)


@cache
def _number_pattern(with_words: bool) -> re.Pattern[str]:
    """The words are slow to compile, and most files have no need of them."""
    currency = unit = magnitude = "(?!)"  # which matches nothing
    if with_words:
        currency = _CURRENCY
        unit = _UNIT
        magnitude = f"(?i:{'|'.join(MAGNITUDES)})"
    return re.compile(
        rf"(?P<before>[-+(]?) ?(?:(?P<currency>{currency}) *)?(?P<sign>[-+(]?)"
        r"(?P<digits>[.,]?9(?:[9.,' ]*9)?\.?)(?:[eED](?P<power>[-+]?9{1,4}))?"
        r"(?: ?(?:±|\+/-) ?[9.,]+(?(power)(?:[eE][-+]?9+)?))?"  # a measurement's uncertainty
        rf"(?P<after>[-)]?)(?:(?P<gap> ?)(?P<magnitude>{magnitude})(?![\w/]))?"
        rf" ?(?P<unit>{unit})?(?P<close>\)?)"
    )


def _number(match: re.Match[str]) -> Form | None:
    part = match.groupdict("")
    signs = part["before"] + part["sign"] + part["after"] + part["close"]
    places = _decimal_places(part["digits"], has_power=bool(part["power"]))
    if signs not in ("", "+", "-", "()") or not places:
        return None
    currency, magnitude, unit = part["currency"], part["magnitude"], part["unit"]
    if unit and not currency and re.fullmatch(_CURRENCY, unit):
        currency, unit = unit, ""
    if part["gap"] + magnitude == " m" and not (currency or unit):
        magnitude, unit = "", "m"  # as people write metres, and not as they write millions
    return Form(
        Kind.NUMBER,
        spans=(match.span("digits"), match.span("power")),
        places=places,
        marks=part["digits"].replace("9", ""),
        is_negative=signs in ("-", "()"),
        currency=currency,
        magnitude=magnitude,
        unit=unit,
    )


def _decimal_places(digits: str, has_power: bool) -> dict[str, int]:
    """For each decimal mark under which the digits make sense, how many follow it."""
    places = {
        mark: len(digits.partition(mark)[2])
        for mark, written in _WRITTEN.items()
        if written.fullmatch(digits) and (mark == "." or ",99," not in digits)
    }
    if has_power and len(set(places.values())) == 2:  # 1,234E+05 has no thousands
        del places["," if "." in digits else "."]
    return places


def _moment(shape: str, start: int, end: int) -> Form:
    if clock := re.compile(_TIME).fullmatch(shape, start, end):
        return _time(clock)
    if quarter := re.compile(_QUARTER).fullmatch(shape, start, end):
        year = quarter.span(1 if quarter[1] else 3)
        return Form(Kind.DATE, (year, quarter.span(2), *[_NOTHING] * 6), orders={"": "yq"})
    if date := re.compile(_DATE).fullmatch(shape, start, end):
        return _date(date)
    return WORD


def _time(clock: re.Match[str]) -> Form:
    hours, minutes, seconds, half_of_day = clock.groups()
    may_be_a_ratio = not (minutes.startswith("99") or seconds or half_of_day)
    if may_be_a_ratio and len(hours) > 2:
        return WORD  # as economists write a quarter: 1959:1
    no_date, no_zone = [_NOTHING] * 3, [_NOTHING] * 2
    return Form(
        Kind.TIME,
        spans=(*no_date, clock.span(1), clock.span(2), clock.span(3), *no_zone),
        marks=":" if seconds else "",
        unit=half_of_day or "",
        may_be_a_ratio=may_be_a_ratio,
    )


def _date(date: re.Match[str]) -> Form:
    texts = [date[group] for group in (1, 3, 4) if date[group]]
    if not all(text in _MONTH or text[0] == "9" for text in texts):
        return WORD
    pattern = "".join("m" if text in _MONTH else str(max(2, len(text))) for text in texts)
    orders = _orders(pattern, date[2], ends_in_two_digits=len(texts[-1]) == 2)
    if not orders:
        return WORD
    parts = [_MONTH.get(date[group] or "") or date.span(group) for group in (1, 3, 4)]
    times = map(date.span, (5, 6, 7, 9, 10))
    ordinal = "th" if re.search("9(?:st|nd|rd|th)", date[0]) else ""
    marks = date[2] + ordinal
    return Form(Kind.DATE, (*parts, *times), orders=orders, marks=marks, unit=date[8] or "")


def _orders(pattern: str, separator: str, ends_in_two_digits: bool) -> dict[str, str]:
    """`pattern` has m for a month's name, and 2 or 4 for a short or a long number."""
    if only_order := _only_order(pattern, separator):
        return {"": only_order}
    if pattern == "m2":
        return {"md": "md", "my": "mY"} if ends_in_two_digits else {"md": "md"}
    if pattern.endswith("4"):
        year = "y"
    elif ends_in_two_digits:
        year = "Y"
    else:
        return {}
    if pattern in ("m22", "m24", "2m2", "2m4"):
        return {"": pattern[:2].replace("2", "d") + year}
    if pattern in ("222", "224") and separator in _USUAL_SEPARATORS:
        iso = {"ymd": "Ymd"} if separator == "-" and year == "Y" else {}
        return {"dmy": f"dm{year}", "mdy": f"md{year}"} | iso
    return {}


def _only_order(pattern: str, separator: str) -> str | None:
    orders = {"4m2": "ymd", "4m": "ym", "m4": "my", "2m": "dm"}
    if separator in _USUAL_SEPARATORS:
        orders["422"] = "ymd"
    if separator in ("-", "/"):
        orders |= {"42": "ym", "24": "my"}
    return orders.get(pattern)
