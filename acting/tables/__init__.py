"""Rows of terms, from CSV text or Python mappings, and back to CSV."""
