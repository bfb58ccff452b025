"""Solving a condition: from beliefs, by definitions, through Python, or by a built-in form."""
