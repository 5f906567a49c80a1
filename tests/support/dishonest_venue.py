"""A venue that holds its keys, changes its log, and then closes and signs everything again."""

import json
from dataclasses import dataclass
from zipfile import ZipFile

from croupier.application.proof import sealing
from croupier.application.proof.day_packs.layout import DayManifest
from croupier.application.proof.evidence.pack import fingerprint
from croupier.domain.days.closing_state import ClosingState, digest_of
from croupier.infrastructure.crypto import merkle
from croupier.infrastructure.crypto.checkpoints import Checkpoint, origin_of
from croupier.infrastructure.eventstore.bodies import decode
from croupier.infrastructure.eventstore.rows import Row


@dataclass
class Stored:
    position: int
    stream: str
    version: int
    name: str
    body: dict

    @property
    def text(self):
        return json.dumps(self.body, separators=(",", ":"), ensure_ascii=False)

    @property
    def recorded(self):
        return decode(Row(self.stream, self.version, self.name, self.text.encode(), self.position))


class DishonestVenue:
    """Change ``log``, call ``close_again``, and then write packs. The database is untouched."""

    def __init__(self, house):
        self._context, self.epoch = house.context, 1
        rows = house.sql("SELECT event, stream, version, name, body FROM records ORDER BY event")
        self.log = [Stored(*row[:4], json.loads(row[4])) for row in rows]
        copies = house.sql("SELECT state FROM closing_states")
        copies += house.sql("SELECT figures FROM day_figures")
        self.copies = [copy for (copy,) in copies]

    def of(self, day, name=""):
        return [one for one in self.log if one.body["day"] == day and one.name.startswith(name)]

    def drop(self, *events):
        self.log = [one for one in self.log if one not in events]

    def drop_command(self, event):
        self.drop(*(one for one in self.log if one.body["command"] == event.body["command"]))

    def closing(self, day):
        closings = (one for one in self.log if one.name == "day.ended")
        return next(one for one in closings if one.body["data"]["day"] == day)

    def _leaves(self, events):
        record = self._context.store.records.record
        return [
            merkle.leaf_hash(record(e.stream, e.version, e.name, e.text.encode())) for e in events
        ]

    def _root(self, events):
        tree = merkle.CompactRange()
        for leaf in self._leaves(events):
            tree.append(leaf)
        return tree.root()

    def ending_at(self, size):
        """The fields of a closing that say where its day ends."""
        return {
            "last_event": self.log[size - 1].position,
            "root": self._root(self.log[:size]).hex(),
        }

    def close_again(self, change_state=lambda day, state: None):
        """Make every closing agree with the log as it is now."""
        state, size, previous = ClosingState(), 0, None
        for closing in [one for one in self.log if one.name == "day.ended"]:
            data = closing.body["data"]
            events = self.of(data["day"])
            for one in events:
                state.fold(one.recorded)
            change_state(data["day"], state)
            self.copies.append(encoded := state.encode())
            so_far = self.log[: size + len(events)]
            data |= {"first_leaf": size, "leaves": len(events), "last_event": so_far[-1].position}
            data |= {"root": self._root(so_far).hex(), "state": digest_of(encoded)}
            data["previous"], size = previous, len(so_far)
            previous = closing.recorded.event.digest

    def pack(self, path, day, *, hidden=(), called=None):
        """It carries the whole log, but for ``hidden`` events, of which it gives the hashes."""
        venue_id, signer = self._context.charter.venue_id, sealing.signer(self._context)
        lines, position = [], 0
        for one, leaf in zip(self.log, self._leaves(self.log), strict=True):
            if one in hidden:
                lines.append([0, leaf.hex()])
            else:
                lines.append([one.position - position, one.stream, one.version, one.name, one.text])
                position = one.position
        sealed = Checkpoint(origin_of(venue_id, self.epoch), len(self.log), self._root(self.log))
        files = {
            "checkpoint.txt": signer.sign(sealed).encode(),
            "copies.jsonl": b"".join(copy + b"\n" for copy in self.copies),
            "log.jsonl": "".join(json.dumps(line) + "\n" for line in lines).encode(),
        }
        ended, named = (self.closing(it).recorded.event for it in (day, called or day))
        hashes = {name: fingerprint(content) for name, content in files.items()}
        manifest = DayManifest(venue_id, named.day, [ended.first_leaf, ended.size], hashes)
        with ZipFile(path, "w") as archive:
            archive.writestr("manifest.txt", signer.sign_text(str(manifest)))
            for name, content in files.items():
                archive.writestr(name, content)
        return path
