"""The commands about mispays."""

from .acting import Acting

mispay = Acting("mispay", help="Record what a dealer really paid, and settle the difference.")
