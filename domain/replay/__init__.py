"""Deciding a recorded coup again."""
