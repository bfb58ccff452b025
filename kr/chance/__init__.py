"""Exact probabilities from priors and hypotheses.

priors -> coverage (which prior has this atom?) -> survey (the part of the network that bears on
it) -> parts (that part made small) -> counting -> odds
"""
