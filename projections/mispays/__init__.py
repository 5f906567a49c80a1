"""Mispays, and what was done about each."""
