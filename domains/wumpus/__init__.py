"""The Wumpus World and its agents."""
