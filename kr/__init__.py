"""The belief language: terms, syntax, inference, revision, explanation and chance."""
