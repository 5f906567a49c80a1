"""Customers' accounts: their money, standing and holds."""
