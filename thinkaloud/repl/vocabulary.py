"""The words of the language."""

from __future__ import annotations

from kr.syntax.lexicon import BEFORE_BRACES, BEFORE_BRACKETS

CONNECTIVES = (*BEFORE_BRACKETS, *BEFORE_BRACES)
