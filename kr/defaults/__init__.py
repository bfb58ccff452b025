"""Defaults: what is presumed, as long as nothing speaks against it."""
