"""Who held the bank and the shoe, and who was offered them."""
