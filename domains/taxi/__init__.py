"""Gymnasium's Taxi, driven by an agent that plans."""
