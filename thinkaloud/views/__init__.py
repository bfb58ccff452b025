"""Printing events: as lines of text, as JSON, or beside a map."""
