"""Simulated customers and staff, who play through the real command path."""
