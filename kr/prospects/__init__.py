"""What the hypotheses would give, were some facts to change. The planner is built on it."""
