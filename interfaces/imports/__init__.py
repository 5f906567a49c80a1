"""Importing lists from spreadsheets: customers, and a regulator's exclusions."""
