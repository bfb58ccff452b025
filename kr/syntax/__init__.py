"""Text to terms and statements, and back.

>>> show(parse_term("all (?x) (~~Owl(?x) v=> {Hunts(?x)})"))
'all(x)(Owl(x) => Hunts(x))'
"""

from kr.syntax.lexicon import COMMANDS
from kr.syntax.parser import is_complete, parse_program, parse_term
from kr.syntax.printer import show, show_statement
from kr.syntax.text import decode, read_text

__all__ = [
    "COMMANDS",
    "decode",
    "is_complete",
    "parse_program",
    "parse_term",
    "read_text",
    "show",
    "show_statement",
]
