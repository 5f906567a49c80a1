"""Which texts a customer's erasure deletes, given that a dispute's complainant can change."""

from ...domain.corrections.dispute import THE_DOCKET, ComplainantChanged, Dispute, Docket
from ..writing.unit_of_work import UnitOfWork


def texts_about(work: UnitOfWork, customer: str) -> list[str]:
    """The hashes of the texts stored under the customer, and of the disputes that they brought.

    A text cannot be moved to another subject, since its hash covers that. So this adds the notes
    of a dispute that they were tied to later, and leaves those of one that they were untied from.
    """
    texts, history = work.context.texts, work.context.aggregates.history
    docket = (recorded.event for recorded in history(Docket.stream_of(THE_DOCKET)))
    changed = {
        event.dispute
        for event in docket
        if isinstance(event, ComplainantChanged) and event.customer == customer
    }
    hashes = texts.about(customer)
    for name in sorted(changed):
        dispute = work.load(Dispute, name)
        notes = [
            hashed
            for recorded in history(dispute.stream)
            for field in ("note", "details")
            if (hashed := getattr(recorded.event, field, None))
        ]
        if dispute.customer == customer:
            hashes += [*filter(texts.has, notes), *texts.about(name)]
        else:
            hashes = [hashed for hashed in hashes if hashed not in notes]
    return list(dict.fromkeys(hashes))
