"""Checking a punto banco hand log from another system."""
