"""Bringing customers in from an earlier system."""
