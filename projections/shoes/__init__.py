"""The index of shoes."""
