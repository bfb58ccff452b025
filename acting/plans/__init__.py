"""What a mind knows of how to act."""
