"""The one grammar of a cell: what it is, and where its digits stand.

It reads a cell's shape, in which every digit is a 9. A column of any length has few shapes, so the
grammar runs once for each, and NumPy then takes the digits of all the cells that share it. A shape
that the grammar cannot account for, character by character, is text.
"""

import re
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache

LONGEST_CELL = 400
TYPOGRAPHY = str.maketrans("−–’\xa0\u202f\u2009０１２３４５６７８９．，－", "--'   0123456789.,-")
MAGNITUDES = {"k": 3, "thousand": 3, "m": 6, "mn": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}
_NINES = str.maketrans("012345678", "9" * 9)
_CURRENCY = r"(?:[A-Z]{0,2}[$£¥€₹₩₽₺₪฿¢￥]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|kr\.?|zł|Kč|円|元)"
_UNIT = (
    rf"(?:{_CURRENCY}|[%‰℃]|(?:[°º]|deg) ?[CFK]?"
    r"|[GMkcdmµμun]?(?:m|g|s|[lL]|V|A|W|Wh|J|N|K|Hz|Pa|B|[ΩΩ]|mol|bar|cal)[9²³]?"
    r"|(?i:h|hrs?|min|sec|days?|yrs?|years?|months?|hours?|minutes?|seconds?|met(?:er|re)s?"
    r"|ft|in|mi|miles|lbs?|oz|sq ?ft|mph|mpg|rpm|ppm|psi|ohms?|rad|dollars?|units?|percent))"
    r"(?:/\w+)?"
)
_NUMBER = re.compile(
    rf"(?P<before>[-+(]?) ?(?:(?P<currency>{_CURRENCY}) *)?(?P<sign>[-+(]?)"
    r"(?P<digits>[.,]?9(?:[9.,' ]*9)?\.?)(?:[eED](?P<power>[-+]?9{1,4}))?"
    r"(?: ?(?:±|\+/-) ?[9.,]+(?(power)(?:[eE][-+]?9+)?))?"  # a measurement's uncertainty
    rf"(?P<after>[-)]?)(?:(?P<gap> ?)(?P<magnitude>(?i:{'|'.join(MAGNITUDES)}))(?![\w/]))?"
    rf" ?(?P<unit>{_UNIT})?(?P<close>\)?)"
)
# Digits as they may be written under each decimal mark: 1,234.5 or 12,34,567.8 or 1 234,5.
_WRITTEN = {
    mark: re.compile(rf"(?:9*|9{{1,3}}(?:[{group}' ]999)+|99?(?:,99)+,999)(?:[{mark}]9*)?")
    for mark, group in (".,", ",.")
}
_MONTHS = "january february march april may june july august september october november december"
_MONTH = {name[:size]: n for n, name in enumerate(_MONTHS.split(), 1) for size in (3, 4, 9)}
_PART = r"([a-z]{3,9}|9{1,4})(?:st|nd|rd|th)?"
_TIME = r"(9{1,4}):(99(?:\.9+)?)(?::(99(?:\.9+)?))? ?([ap]m)?"
_CLOCK = re.compile(_TIME)
_DATE = re.compile(
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{_PART}([-/., ']{{1,2}}){_PART}"
    rf"(?:[-/., ]{{1,2}}{_PART})?(?:(?:t|,? +){_TIME} ?(?:z|utc|gmt)?(?:([-+]99):?(99)?)?)?"
)
_QUARTER = re.compile(r"(9999)?[-/ ]?q(9)(?(1)|[-/ ]?(9999))")
_MISSING = re.compile(
    r"(?i:n/?a|n\.a\.|nan|null|none|nil|missing|[-+]?inf(?:inity)?|#[A-Z/9]+[!?]?)|[-—*?. ]*"
)
_PADDED = re.compile(r"""\s*(?:=?(['"])(.*)\1|(.*?))(?:\s+#.*)?\s*""", re.DOTALL)
Span = tuple[int, int]  # of characters in a cell; empty where the cell has no such part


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
    if match := _NUMBER.fullmatch(shape, start, end):
        return _number(match) or _moment(shape.lower(), start, end)
    return _moment(shape.lower(), start, end)


def _number(match: re.Match[str]) -> Form | None:
    part, digits = match.groupdict(""), match["digits"]
    signs = part["before"] + part["sign"] + part["after"] + part["close"]
    places = {
        mark: len(digits.partition(mark)[2])
        for mark, written in _WRITTEN.items()
        if written.fullmatch(digits) and (mark == "." or ",99," not in digits)
    }
    if part["power"] and len(set(places.values())) == 2:  # 1,234E+05 has no thousands
        del places["," if "." in digits else "."]
    if signs not in ("", "+", "-", "()") or not places:
        return None
    currency, magnitude, unit = part["currency"], part["magnitude"], part["unit"]
    if re.fullmatch(_CURRENCY, unit) and not currency:
        currency, unit = unit, ""
    if part["gap"] + magnitude == " m" and not (currency or unit):
        magnitude, unit = "", "m"  # as people write metres, and not as they write millions
    spans, marks = (match.span("digits"), match.span("power")), digits.replace("9", "")
    is_negative = signs in ("-", "()")
    return Form(Kind.NUMBER, spans, places, {}, marks, is_negative, currency, magnitude, unit)


def _moment(shape: str, start: int, end: int) -> Form:
    nothing = (0, 0)
    if clock := _CLOCK.fullmatch(shape, start, end):
        spans = (nothing, nothing, nothing, *map(clock.span, (1, 2, 3)), nothing, nothing)
        return Form(Kind.TIME, spans, marks=":" * bool(clock[3]), unit=clock[4] or "")
    if quarter := _QUARTER.fullmatch(shape, start, end):
        year = quarter.span(1 if quarter[1] else 3)
        return Form(Kind.DATE, (year, quarter.span(2), *[nothing] * 6), orders={"": "yq"})
    date = _DATE.fullmatch(shape, start, end)
    if date is None:
        return WORD
    texts = [date[group] for group in (1, 3, 4) if date[group]]
    pattern = "".join(
        "m" if text in _MONTH else str(len(text)) * (text[0] == "9") for text in texts
    )
    orders = _orders(pattern.replace("1", "2"), date[2], len(texts[-1]) == 2)
    if len(pattern) < len(texts) or not orders:
        return WORD
    parts = [_MONTH.get(date[group] or "") or date.span(group) for group in (1, 3, 4)]
    times = map(date.span, (5, 6, 7, 9, 10))
    marks = date[2] + "th" * bool(re.search("9(?:st|nd|rd|th)", shape))
    return Form(Kind.DATE, (*parts, *times), orders=orders, marks=marks, unit=date[8] or "")


def _orders(pattern: str, separator: str, ends_in_two_digits: bool) -> dict[str, str]:
    """`pattern` has m for a month's name, and 2 or 4 for a short or a long number."""
    is_usual = separator in ("-", "/", ".", ". ")
    year = "y" if pattern[-1:] == "4" else "Y" * ends_in_two_digits
    fixed = {"4m2": "ymd", "4m": "ym", "m4": "my", "2m": "dm"}
    fixed |= {"422": "ymd"} if is_usual else {}
    fixed |= {"42": "ym", "24": "my"} if separator in "-/" else {}
    if pattern in fixed:
        return {"": fixed[pattern]}
    if pattern == "m2":
        return {"md": "md"} | ({"my": "mY"} if year else {})
    if pattern[:2] in ("m2", "2m") and pattern[2] in "24" and year:
        return {"": pattern[:2].replace("2", "d") + year}
    if pattern in ("222", "224") and is_usual and year:
        iso = {"ymd": "Ymd"} if separator == "-" and year == "Y" else {}
        return {"dmy": f"dm{year}", "mdy": f"md{year}"} | iso
    return {}
