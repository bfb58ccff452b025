"""Loading and running statements, and saving a mind as statements."""
