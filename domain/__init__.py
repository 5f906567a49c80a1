"""Cards, money, house rules, the games and the aggregates. No I/O, clock or randomness."""
