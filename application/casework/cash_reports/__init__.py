"""Currency transaction reports, their filings, and the multiple transaction log."""
