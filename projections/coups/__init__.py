"""The index of coups and their wagers."""
