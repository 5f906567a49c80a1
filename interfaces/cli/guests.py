"""The groups for guests and for chips at the cage. Their commands come from the models."""

from .acting import Acting

guest = Acting("guest", help="Show and identify people who play with no account.")
chips = Acting("chips", help="Redeem and sell chips at the cage.")
