"""Who a customer is, who is excluded, and screening the one against the other."""
