"""Sentences for the markers that are issued at a table."""

from ...domain.markers.postings import MarkerIssuedAtTable, MarkerReversedAtTable
from .scene import Scene, Telling, tells


@tells(MarkerIssuedAtTable)
def _issued(e: MarkerIssuedAtTable, s: Scene) -> Telling:
    return f"{e.customer} signs marker {e.marker} for {s.sum(e.amount)}."


@tells(MarkerReversedAtTable)
def _reversed(e: MarkerReversedAtTable, s: Scene) -> Telling:
    return f"Marker {e.marker} is void, and {s.sum(e.amount)} leaves {e.customer}'s stack."
