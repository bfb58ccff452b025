"""The same work, done by other systems."""
