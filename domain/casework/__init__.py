"""Reviews, cases and filings: what only compliance may know of, kept in a log of its own."""
