"""Holds, exclusions and changes of identity."""
