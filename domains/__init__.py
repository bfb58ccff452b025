"""The shipped worlds and their agents."""

__all__: list[str] = []
