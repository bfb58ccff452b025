"""What the command does to its own process: signals, the garbage collector, the exit status."""
