"""Enrolling one epoch of a venue. A new epoch starts a new history, so a person must accept it."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

from ...domain.refusal import BadInput, Refusal
from ...infrastructure.crypto.checkpoints import VerifierKey, origin_of, read_keys
from ...infrastructure.witness.store import Enrolment, Transaction

MOST_EPOCH = 999_999_999
MOST_NAME = 100

_KEY_NAME = re.compile(r"croupier/([0-9a-f]{32})")


class Enrolled(NamedTuple):
    origin: str
    #: What changed, and what was last cosigned in the venue's other epochs, as sentences.
    remarks: list[str]


def time_text(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()


def enrol(
    stored: Transaction, venue_keys: str, epoch: int, name: str, accept_loss: bool, now: int
) -> Enrolled:
    if not 1 <= epoch <= MOST_EPOCH:
        raise BadInput("bad_epoch", f"an epoch is from 1 to {MOST_EPOCH:,}")
    if len(name) > MOST_NAME or not name.isprintable():
        raise BadInput("bad_name", f"a venue's name is one line of up to {MOST_NAME} characters")
    keys = list(dict.fromkeys(read_keys(venue_keys)))
    venue_id = _venue_of(keys)
    origin = origin_of(venue_id, epoch)
    epochs = [it for it in stored.enrolments() if it.venue_id == venue_id]
    before, others = stored.enrolment(origin), [it for it in epochs if it.origin != origin]
    remarks = []
    if not (before and before.active) and (epoch > 1 or others):
        remarks = [_last_cosigned(stored, other) for other in others]
        remarks = remarks or ["This witness has cosigned no other epoch of the venue."]
        if not accept_loss:
            raise _not_accepted(epoch, remarks)
    for other in others:
        # With two epochs enrolled at once, a venue could have two histories cosigned.
        if other.active:
            stored.save_enrolment(replace(other, active=False))
            remarks.append(f"Epoch {other.epoch} is withdrawn.")
    if epochs:
        previous = before or epochs[-1]
        remarks += _key_changes(read_keys(previous.keys), keys)
        name = name or previous.name
    lines = "".join(f"{key}\n" for key in keys)
    stored.save_enrolment(Enrolment(origin, venue_id, epoch, name, lines, active=True, time=now))
    return Enrolled(origin, remarks)


def _venue_of(keys: list[VerifierKey]) -> str:
    match = _KEY_NAME.fullmatch(keys[0].name)
    if not match or any(key.name != keys[0].name for key in keys):
        raise BadInput(
            "bad_public_key", "give the keys of one venue, as `croupier keys public` prints them"
        )
    return match[1]


def _last_cosigned(stored: Transaction, enrolment: Enrolment) -> str:
    if not (latest := stored.latest(enrolment.origin)):
        return f"Nothing was cosigned in epoch {enrolment.epoch}."
    return (
        f"In epoch {enrolment.epoch}, {latest.size:,} events were last cosigned, at "
        f"{time_text(latest.time)}. `croupier witness latest {enrolment.origin}` prints that "
        "checkpoint."
    )


def _not_accepted(epoch: int, last_cosigned: list[str]) -> Refusal:
    lines = [
        f"epoch {epoch} need not contain anything that was cosigned in another epoch.",
        *last_cosigned,
        "Find out from the venue which events were lost and why. Then add --accept-loss.",
    ]
    return Refusal("loss_not_accepted", "\n".join(lines))


def _key_changes(old: list[VerifierKey], new: list[VerifierKey]) -> list[str]:
    added = [f"Key {key.id.hex()} is added." for key in new if key not in old]
    return added + [f"Key {key.id.hex()} is no longer trusted." for key in old if key not in new]
