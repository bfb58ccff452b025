"""The hypotheses as one clingo program, whose cautious consequences are the beliefs."""

from kr.program.writer import ClingoProgram as ClingoProgram
from kr.program.writer import program_text as program_text
