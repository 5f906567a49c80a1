"""Patterns in the record that prompt a review."""
