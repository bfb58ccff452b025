"""Why something is believed, or is not: proofs as data, in English and as pictures."""
