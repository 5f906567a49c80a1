"""`croupier marker`. Its commands come from the models."""

from .acting import Acting

marker = Acting("marker", help="Credit lines; issue, repay and reverse markers.")
