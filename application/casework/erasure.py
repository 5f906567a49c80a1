"""Erasing a person: it waits for their open cases, and then takes casework's texts with it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ...domain.casework.subjects import Subject, TextsErased
from ...domain.guests.guest import Guest
from ...domain.ledger import is_guest
from ...domain.refusal import PrivateRefusal
from .log import CaseworkLog
from .unit_of_work import CaseworkUnit

if TYPE_CHECKING:
    from ..writing.unit_of_work import UnitOfWork


class ErasureWaits(PrivateRefusal):
    """It leaves no receipt, and the service neither logs nor counts it."""


def _guests_of(log: CaseworkLog, load_guest: Callable[[str], Guest], person: str) -> list[str]:
    """The guests whom casework names and who stand identified as this person.

    An identification is an act in the venue, which writes nothing here, so it is looked up.
    """
    guests = (one.name for one in log.all(Subject) if is_guest(one.name))
    return [name for name in guests if load_guest(name).customer == person]


def require_no_open_matter(work: "UnitOfWork", person: str) -> None:
    """Call it after every other check, whose refusals must be the same with or without a case.

    A customer also waits for the cases of their guests, and a guest for their customer's.
    """
    log, load_guest = work.context.casework, partial(work.load, Guest)
    if log.is_unused():
        return
    if is_guest(person):
        names = [person, *filter(None, [load_guest(person).customer])]
    else:
        names = [person, *_guests_of(log, load_guest, person)]
    if matters := {one: None for name in names for one in log.load(Subject, name).open_matters}:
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


def erase_with_guests(work: CaseworkUnit, person: str) -> int:
    """A customer's erasure also takes the texts about the guests who are identified as them."""
    guests = _guests_of(work.log, partial(work.context.aggregates.load, Guest), person)
    return sum(erase_texts(work, name) for name in (person, *guests))
