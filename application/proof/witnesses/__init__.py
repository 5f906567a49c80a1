"""Having checkpoints cosigned by outside witnesses, and holding them to a policy."""
