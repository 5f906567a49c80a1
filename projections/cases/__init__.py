"""Disputes, corrections and the record of access."""
