"""What `verify` asks of cases: that two officers reached each decision."""

from collections.abc import Iterable, Iterator

from ...domain.casework.cases import (
    CaseReopened,
    DecisionConfirmed,
    DecisionProposed,
    DecisionSentBack,
    DecisionWithdrawn,
)
from ...domain.events import Recorded


def improper_decisions(events: Iterable[Recorded]) -> Iterator[tuple[Recorded, str, str]]:
    """Each improper confirmation among the log's events, with a code and a sentence."""
    authors: dict[str, set[str]] = {}
    for recorded in events:
        event, case = recorded.event, recorded.stream.partition(":")[2]
        if isinstance(event, DecisionProposed):
            authors[case] = {recorded.actor, event.author}
        elif isinstance(event, DecisionSentBack | DecisionWithdrawn | CaseReopened):
            authors.pop(case, None)
        elif isinstance(event, DecisionConfirmed):
            who = f"{recorded.actor} confirmed a decision of case {case}"
            if case not in authors:
                yield recorded, "no_decision", f"{who}, but none waited"
            elif recorded.actor in authors.pop(case):
                yield recorded, "own_decision", f"{who}, and was its author"
            elif event.provider_needed and not event.via_provider:
                yield recorded, "provider_sign_in_missing", f"{who} with a token"
