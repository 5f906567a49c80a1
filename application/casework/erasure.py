"""Erasing a person: it waits for their open cases, and then takes casework's texts with it."""

from ...domain.casework.subjects import Subject, TextsErased
from ...domain.refusal import PrivateRefusal
from .log import CaseworkLog
from .unit_of_work import CaseworkUnit


class ErasureWaits(PrivateRefusal):
    """It leaves no receipt, and the service neither logs nor counts it."""


def require_no_open_matter(log: CaseworkLog, person: str) -> None:
    """Call it after every other check, whose refusals must be the same with or without a case."""
    if not log.is_unused() and (matters := log.load(Subject, person).open_matters):
        raise ErasureWaits(
            "case_open",
            f"erasure waits for {', '.join(matters)}. Tell nobody outside compliance why",
        )


def erasable(work: CaseworkUnit, name: str) -> list[Subject]:
    """The person and their closed matters, where they still have texts."""
    person = work.load(Subject, name)
    closed = [one for one in person.matters if one not in person.open_matters]
    subjects = [work.load(Subject, matter) for matter in closed]
    return [one for one in subjects + ([] if person.open_matters else [person]) if one.texts]


def erase_texts(work: CaseworkUnit, person: str) -> int:
    """For a person whom the venue has erased. Returns how many texts it deletes."""
    before = len(work.erased)
    for subject in erasable(work, person):
        work.erased += subject.texts
        work.record(subject, TextsErased(texts=tuple(subject.texts), person=person))
    return len(work.erased) - before
