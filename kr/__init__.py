"""The belief language: terms, syntax, inference, revision, explanation and chance."""

__all__: list[str] = []
