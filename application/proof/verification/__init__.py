"""Checking a whole venue from its events."""
