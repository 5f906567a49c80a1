"""The closed gaming day: its closing, its closing state, and what people add to it."""
