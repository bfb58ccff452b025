"""A blocks world that is disturbed in mid-plan."""
