"""Baccarat banque: one banker against two sides, for the length of a shoe."""
