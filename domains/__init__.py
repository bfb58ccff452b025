"""The shipped worlds and their agents."""
