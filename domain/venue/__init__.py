"""The venue, its staff and their tokens, receipts, gaming days and the record of access."""
