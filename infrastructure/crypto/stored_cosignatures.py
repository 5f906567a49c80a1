"""Witnesses' cosignatures, as PostgreSQL holds them."""

from contextlib import suppress

from ...domain.refusal import BadInput
from ..eventstore.recorder import NO_LIMIT
from ..postgres.database import Database
from ..postgres.sql import statements
from .checkpoints import Checkpoint, parse_note
from .cosignatures import Cosignature, WitnessKey

_SQL = statements(__file__)


class StoredCosignatures:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, witness: WitnessKey, note: str, cosignature: Cosignature) -> None:
        checkpoint = parse_note(note)
        row = (checkpoint.epoch, checkpoint.size, str(witness), note, cosignature.line)
        with self._database.get_connection() as connection:
            connection.execute(_SQL["add"], row)

    def latest(
        self, witness: WitnessKey, epoch: int, size: int = NO_LIMIT
    ) -> tuple[Checkpoint, Cosignature] | None:
        """The largest checkpoint, up to a size, that a witness is known to have cosigned."""
        for (note,) in self._database.rows(_SQL["latest"], (str(witness), epoch, size)):
            with suppress(BadInput):
                if cosignature := witness.cosignature(note):
                    return parse_note(note), cosignature
        return None

    def covering(self, epoch: int, size: int, most: int) -> list[str]:
        """The first and last ``most`` cosigned notes of at least this size. None is verified."""
        given = {"epoch": epoch, "size": size, "most": most}
        return [note for (note,) in self._database.rows(_SQL["covering"], given)]

    def checkpoint_sizes(self, epoch: int, first: int, most: int) -> list[int]:
        """The ``most`` smallest and largest sizes of the venue's checkpoints from ``first`` on."""
        given = {"epoch": epoch, "first": first, "most": most}
        return [size for (size,) in self._database.rows(_SQL["sizes_from"], given)]

    def latest_checkpoint_age(self) -> float | None:
        """In seconds, by the database's clock."""
        return next((age for (age,) in self._database.rows(_SQL["latest_age"])), None)
