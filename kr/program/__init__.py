"""The hypotheses as one clingo program, whose cautious consequences are the beliefs."""

from kr.program.writer import ClingoProgram, program_text

__all__ = ["ClingoProgram", "program_text"]
