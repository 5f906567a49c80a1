"""Changes of rules and staff, voided coups and table counts."""
