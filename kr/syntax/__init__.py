"""Text to terms and statements, and back.

>>> show(parse_term("all (?x) (~~Owl(?x) v=> {Hunts(?x)})"))
'all(x)(Owl(x) => Hunts(x))'
"""

from kr.syntax.lexicon import COMMANDS as COMMANDS
from kr.syntax.lexicon import KEYWORDS as KEYWORDS
from kr.syntax.lexicon import pattern as pattern
from kr.syntax.parser import parse_program as parse_program
from kr.syntax.parser import parse_term as parse_term
from kr.syntax.printer import show as show
from kr.syntax.printer import show_statement as show_statement
from kr.syntax.text import decode as decode
from kr.syntax.text import read_text as read_text
