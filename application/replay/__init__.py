"""Telling one coup from its events."""
