"""Gymnasium's FrozenLake, as an example of adapting a world that exists already."""
