"""Searching a task of integers."""
