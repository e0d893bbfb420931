"""A learner's text, made fit for the screen."""

import unicodedata
from functools import lru_cache

from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String

from ..session.program import Syntax, Token

_LONGEST_LINE = 500  # letters; the rest of a line of data is not worth scrolling past
_MOST_COLOURED = 100_000  # letters; colouring more would keep the verdict waiting
_SYNTAX = [
    (Keyword, Syntax.KEYWORD),
    (Operator.Word, Syntax.KEYWORD),
    (Name.Function, Syntax.FUNCTION),
    (Name.Class, Syntax.FUNCTION),
    (Name.Builtin, Syntax.FUNCTION),
    (Number, Syntax.NUMBER),
    (String, Syntax.STRING),
    (Comment, Syntax.COMMENT),
]


def harmless(line: str) -> str:
    """With its spacing, but with nothing that a terminal would obey."""
    if len(line) > _LONGEST_LINE:
        line = line[:_LONGEST_LINE] + "…"
    line = line.expandtabs(4).rstrip()
    if line.isprintable():
        return line
    return "".join(_shown(letter) for letter in line)


@lru_cache(maxsize=256)  # a notebook's cells, most of which a save leaves as they were
def highlighted(source: str) -> list[list[Token]]:
    """A list of tokens for each line. It need not be valid Python."""
    plain_lines = [harmless(line) for line in source.rstrip().split("\n")]
    text = "\n".join(plain_lines)
    if len(text) > _MOST_COLOURED:
        return [[(line, Syntax.PLAIN)] for line in plain_lines]

    lines: list[list[Token]] = [[]]
    for _, kind, token in PythonLexer().get_tokens_unprocessed(text):
        syntax = next((syntax for family, syntax in _SYNTAX if kind in family), Syntax.PLAIN)
        first, *others = token.split("\n")
        lines[-1].append((first, syntax))
        lines += [[(part, syntax)] for part in others]
    return lines


def _shown(letter: str) -> str:
    if letter.isprintable():
        return letter
    return " " if unicodedata.category(letter) == "Zs" else "?"
