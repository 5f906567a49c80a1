"""Queries that casework makes on the venue's projections. It adds no rows to them."""
