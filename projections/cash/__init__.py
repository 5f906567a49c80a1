"""Guests, and the cash that each customer or guest has paid in and taken out."""
