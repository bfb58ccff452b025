"""The incremental reasoner: rules, their instances, forced beliefs, and clingo for the rest."""
