"""Exact probabilities from priors and hypotheses.

priors -> coverage (which priors have this atom?) -> survey, walk (the part that bears on it)
-> network (which atoms the draws decide) -> unfolding (the others) -> factors -> counting -> odds
"""
