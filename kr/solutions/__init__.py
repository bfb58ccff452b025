"""Solutions: what is true in some model of the hypotheses, where questions ask what is in all."""
