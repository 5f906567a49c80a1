"""How a summary of customers' money sorts the kinds of transfer. Any other is an adjustment."""

#: The first words of the ledger accounts that hold a customer's or a guest's money.
HELD_FOR_CUSTOMERS = ("account", "debt", "stack", "wager", "bank")

#: By column, the kinds of transfer that it adds up.
KINDS: dict[str, tuple[str, ...]] = {
    "deposits": ("deposit",),
    "withdrawals": ("withdrawal",),
    "brought_in": ("cash_drop", "cash_drop_reversal", "chips_in", "chip_redemption"),
    "chips_out": ("chips_out", "chip_sale"),
    "markers": ("marker", "marker_reversal", "marker_payment"),
    "win_or_loss": ("winnings", "stake_lost", "commission", "cagnotte", "mispay"),
}
#: The columns that show money going out as a positive sum.
OUTGOING = ("withdrawals", "chips_out")
