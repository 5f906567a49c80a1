"""Describes one coup step by step, from its events."""
