"""Sealing the log, proving things about it, and noticing when it has lost events."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from eventsourcing.persistence import IntegrityError

from ...domain.refusal import BadInput, NotFound
from ...infrastructure.crypto import checkpoints, merkle
from ...infrastructure.crypto.checkpoints import Checkpoint, Signer, VerifierKey
from ...infrastructure.crypto.keys import MissingKey, Purpose, UnknownKey
from ...infrastructure.crypto.tree import Sealed, StoredTree, damaged_seal
from ...infrastructure.errors import DamagedLog
from ...infrastructure.postgres.database import NotPermitted
from ..context import Context
from .losses import contradicts, history_lost, require_history

Proof = list[bytes]


class Inclusion(NamedTuple):
    """An event's index among the tree's leaves, and the hashes that lead from it to the root."""

    leaf: int
    path: Proof


def seal(context: Context, *, up_to_bad_tag: bool = False) -> str:
    """Seal everything so far, and return the signed note. With nothing new, the latest note.

    A row with a bad tag is an error, unless the checkpoint may end before it.
    """
    context.store.records.require_keys()
    try:
        with stored_tree(context) as tree, tree.locked():
            sealed = _seal(context, tree, up_to_bad_tag)
            mark = tree.mark(sealed.event)
    except NotPermitted as error:
        why = "sealing needs a login that may write, and this one is read-only"
        raise NotPermitted(error.code, why) from None
    except IntegrityError:
        raise damaged_seal("the stored tree has rows that no checkpoint covers") from None
    context.note_files.save(sealed.note)
    context.sealed = mark if mark and mark.tag else context.sealed
    return sealed.note


def _seal(context: Context, tree: StoredTree, up_to_bad_tag: bool) -> Sealed:
    require_history(context, tree)
    saved, head = context.note_files.newest(), tree.head()
    epoch, latest = tree.epoch(head), tree.latest()
    grown, position = merkle.CompactRange(), 0
    if latest and (last := _opened(context, latest)).epoch >= epoch:
        reached = tree.reach(last) if last.epoch == epoch else None
        if reached is None:
            raise history_lost(last)
        grown, position = reached
    event, damage = tree.extend(epoch, grown, position, head)
    # A checkpoint must cover the loss that began its epoch, and all that the one before covered.
    covered = saved.checkpoint.size if saved and saved.checkpoint.epoch == epoch else 1
    if damage and (not up_to_bad_tag or grown.size < covered or tree.epoch(event) != epoch):
        raise damage
    if latest and position and event == position:
        if not saved or saved.note != latest.note:
            tree.write_heartbeat()
        return latest
    origin = checkpoints.origin_of(context.charter.venue_id, epoch)
    note = signer(context).sign(Checkpoint(origin, grown.size, grown.root()))
    tree.add(sealed := Sealed(epoch, grown.size, event, note))
    tree.publish(own_keys(context, enrolled_only=True))
    return sealed


def _opened(context: Context, sealed: Sealed) -> Checkpoint:
    """Whoever can write to the database must not choose what is signed next."""
    try:
        checkpoint = checkpoints.open_note(sealed.note, list(own_keys(context).values()))
    except BadInput as error:
        if error.code == "unknown_signer":
            raise MissingKey(
                "key_missing",
                f"no seal key in {context.keys.folder} signed the latest checkpoint: "
                "copy the newest key here, or if there is none run `croupier verify`",
            ) from None
        raise damaged_seal("the latest checkpoint in the database has been altered") from None
    if (checkpoint.epoch, checkpoint.size) != (sealed.epoch, sealed.size):
        raise damaged_seal("the latest checkpoint in the database is not where it belongs")
    return checkpoint


def latest_note(context: Context) -> str | None:
    with stored_tree(context) as tree:
        return latest.note if (latest := tree.latest()) else None


def confirmed_note(context: Context) -> str | None:
    """The latest note, once any synchronous standby has it. Only such a note may leave the venue.

    A sealer whose commit was never confirmed leaves a note that a failover can lose, and whoever
    had kept it would then see a fork. A server that only reads cannot tell, and raises
    NotPermitted: it may be an old leader that has just stepped down.
    """
    saved = context.note_files.newest()
    with context.database.get_connection() as connection, connection.transaction():
        tree = StoredTree(connection, context.store.records)
        if not (latest := tree.latest()):
            return None
        if not saved or saved.note != latest.note:
            tree.write_heartbeat()
    return latest.note


def sealed_position(context: Context) -> int:
    """The position of the last event that the latest checkpoint covers, or 0."""
    with stored_tree(context) as tree:
        return latest.event if (latest := tree.latest()) else 0


def furthest_sealed(context: Context) -> int:
    """The same, or further if the newest saved checkpoint goes further."""
    saved = context.note_files.newest()
    with stored_tree(context) as tree:
        reached = saved and tree.reach(saved.checkpoint)
    return max(sealed_position(context), reached[1] if reached else 0)


def inclusion(context: Context, positions: Iterable[int], size: int) -> dict[int, Inclusion]:
    """Each event's leaf index and audit path, in the latest epoch's tree of ``size`` leaves."""
    wanted = list(positions)
    with stored_tree(context) as tree:
        _require_sealed(tree, size)
        indexes = tree.indexes(wanted)
        for position in wanted:
            if indexes.get(position, size) >= size:
                raise NotFound("not_sealed", f"the checkpoint does not cover event {position}")
        paths = {position: merkle.inclusion_spans(indexes[position], size) for position in wanted}
        hashes = tree.hashes(list({span for path in paths.values() for span in path}))
    return {
        at: Inclusion(indexes[at], [hashes[span] for span in path]) for at, path in paths.items()
    }


def consistency(context: Context, size1: int, size2: int) -> Proof:
    """The proof that the latest epoch's tree of ``size2`` leaves begins with that of ``size1``."""
    if not 0 < size1 <= size2:
        raise BadInput("bad_tree_size", f"a tree of {size2} events cannot follow one of {size1}")
    spans = merkle.consistency_spans(size1, size2)
    with stored_tree(context) as tree:
        _require_sealed(tree, size2)
        hashes = tree.hashes(spans)
    return [hashes[span] for span in spans]


def root_at(context: Context, size: int, last_event: int) -> bytes:
    """The root of the first ``size`` leaves, which the latest checkpoint must vouch for."""
    with stored_tree(context) as tree:
        if latest := tree.latest():
            sealed = _opened(context, latest)
            root = tree.hashes([(0, size)])[0, size] if size <= sealed.size else b""
            ends_there = tree.indexes([last_event]) == {last_event: size - 1}
            if ends_there and tree.proves_prefix(size, root, sealed.size, sealed.root):
                return root
    raise damaged_seal(f"the sealed tree does not have event {last_event} as leaf {size - 1}")


def seal_since(context: Context, kept: str) -> tuple[Checkpoint, Proof, str]:
    """Seal, and prove that the new note follows from an earlier one, which is given back read."""
    earlier = checkpoints.open_note(kept, list(own_keys(context).values()))
    with stored_tree(context) as tree:
        epoch = tree.epoch()
        if contradicts(tree, earlier, epoch):
            raise DamagedLog("history_lost", history_lost(earlier).message)
    if earlier.epoch != epoch:
        raise BadInput(
            "earlier_epoch",
            "a loss has been recorded since that checkpoint; give it to `croupier verify`",
        )
    note = context.cosigned(seal(context))
    return earlier, consistency(context, earlier.size, checkpoints.parse_note(note).size), note


def seal_for_pack(context: Context, kept: str | None) -> tuple[Checkpoint | None, str]:
    """The checkpoint that a reader kept, if any, and the cosigned note for their pack."""
    if not kept:
        return None, context.cosigned(seal(context, up_to_bad_tag=True))
    earlier, _, note = seal_since(context, kept)
    return earlier, note


def _require_sealed(tree: StoredTree, size: int) -> None:
    latest = tree.latest()
    if latest is None or size > latest.size:
        raise NotFound("not_sealed", f"fewer than {size} events are sealed")


def signer(context: Context) -> Signer:
    keys = context.store.records.require_keys()
    return Signer(context.charter.venue_id, keys.key("seal", keys.current("seal")))


def public_keys(context: Context) -> str:
    """One line a key, oldest first. Without the venue's keys, they are the database's word."""
    if not context.keyless:
        return "".join(f"{key}\n" for key in own_keys(context).values())
    with stored_tree(context) as tree:
        if keys := tree.keys():
            return "".join(f"{key}\n" for key in keys)
    raise MissingKey(
        "key_missing", "the database has no public key until the venue runs `croupier checkpoint`"
    )


def origin_keys(context: Context) -> str:
    """The same keys, named as the origin of the log's present epoch."""
    with stored_tree(context) as tree:
        origin = checkpoints.origin_of(context.charter.venue_id, tree.epoch())
    keys = checkpoints.read_keys(public_keys(context))
    return "".join(f"{VerifierKey(origin, key.public)}\n" for key in keys)


def rotate(context: Context, purpose: Purpose) -> int:
    """Add a key, and return its id. Earlier keys are still needed for what they have signed."""
    key_id = context.store.records.require_keys().rotate(purpose)
    if purpose == "seal":
        with stored_tree(context) as tree:
            tree.publish(own_keys(context, enrolled_only=True))
    return key_id


def own_keys(context: Context, *, enrolled_only: bool = False) -> dict[int, VerifierKey]:
    """The public halves of this host's seal keys.

    A key whose rotation was undone by a restore still checks the notes that it signed.
    """
    keys, found = context.keys, {}
    for key_id in keys.ids("seal") or [keys.current("seal")]:
        try:
            found[key_id] = keys.key("seal", key_id)
        except UnknownKey:
            if not enrolled_only:
                found[key_id] = keys.unchecked("seal", key_id)
    return {key_id: Signer(context.charter.venue_id, key).key for key_id, key in found.items()}


@contextmanager
def stored_tree(context: Context) -> Iterator[StoredTree]:
    with context.database.get_connection() as connection:
        yield StoredTree(connection, context.store.records)
