"""What the games share in which a customer banks."""
