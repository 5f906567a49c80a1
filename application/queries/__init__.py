"""Reading tables, accounts, coups, shoes and disputes."""
