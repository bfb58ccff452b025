"""The Tiger problem: listen, or open one of two doors."""
