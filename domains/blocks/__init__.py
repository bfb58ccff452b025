"""The blocks world: one arm, some blocks and a tower to build."""
