"""ActContext acts: threads, control and mental acts, preconditions and effects, and policies."""
