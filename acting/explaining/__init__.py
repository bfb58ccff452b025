"""A mind's account of its beliefs and acts. Its modules load when one is first asked for."""
