"""Punto banco: the house banks, and a fixed table decides every draw."""
