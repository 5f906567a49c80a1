"""Which witnesses must have cosigned a checkpoint, in C2SP's ``tlog-policy`` format."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from ...domain.refusal import BadInput
from .checkpoints import ID_BYTES, MAX_LENGTH, VerifierKey, parse_note, read_keys, split_note
from .cosignatures import WitnessKey, read_witness_key

#: The most logs, the most witnesses and the most groups in a policy.
MAX_ENTRIES = 64

_FORMS = {
    "log": "log KEY [URL]",
    "witness": "witness NAME KEY [URL]",
    "group": "group NAME all|any|NUMBER MEMBER...",
    "quorum": "quorum NAME",
}


@dataclass(frozen=True, slots=True)
class Witness:
    #: What the policy calls it, which need not be the name of its key.
    name: str
    key: WitnessKey
    url: str | None = None


@dataclass(frozen=True, slots=True)
class Group:
    name: str
    needed: int
    members: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Witnessing:
    """What a policy makes of one signed checkpoint."""

    #: When each witness that cosigned did so, by its name in the policy.
    cosigned: Mapping[str, datetime]
    #: When the quorum was complete: the events are known to have existed by then.
    existed_by: datetime | None
    #: Why the policy is not met, or None if it is.
    problem: str | None


@dataclass(frozen=True, slots=True)
class Policy:
    logs: tuple[VerifierKey, ...]
    witnesses: tuple[Witness, ...]
    #: Each comes after any group that is one of its members.
    groups: tuple[Group, ...]
    #: A witness's or a group's name, or None if no cosignature is needed.
    quorum: str | None

    def quorum_time(self, cosigned: Mapping[str, datetime]) -> datetime | None:
        """When these witnesses first made up the quorum, or None if they do not."""
        times = dict(cosigned)
        for group in self.groups:
            reached = sorted(times[member] for member in group.members if member in times)
            if len(reached) >= group.needed:
                times[group.name] = reached[group.needed - 1]
        return times.get(self.quorum) if self.quorum else None

    def cosigned(self, note: str) -> dict[str, datetime]:
        """When each witness with a good cosignature on the note made it."""
        found = {witness.name: witness.key.cosignature(note) for witness in self.witnesses}
        return {name: cosignature.time for name, cosignature in found.items() if cosignature}

    def check(self, note: str) -> Witnessing:
        """Hold a venue's checkpoint to the policy. The caller checks the venue's own signature."""
        cosigned = self.cosigned(note)
        if problem := self._log_problem(note):
            return Witnessing(cosigned, None, problem)
        existed_by = self.quorum_time(cosigned)
        if self.quorum and not existed_by:
            missing = ", ".join(each.name for each in self.witnesses if each.name not in cosigned)
            problem = (
                f"the policy's quorum ({self.quorum}) has not cosigned the checkpoint: "
                f"there is no good cosignature from {missing}"
            )
        return Witnessing(cosigned, existed_by, problem)

    def _log_problem(self, note: str) -> str | None:
        """Witnesses start afresh with each epoch, so a checker must accept a later one by name."""
        checkpoint, (body, signatures) = parse_note(note), split_note(note)
        keys = [key for key in self.logs if key.name == checkpoint.origin]
        if not keys and checkpoint.epoch > 1:
            return (
                f"the checkpoint is of epoch {checkpoint.epoch}, so the venue has recorded a loss "
                f"of sealed events, and no `log` line of the policy names {checkpoint.origin}"
            )
        if keys and not any(
            key.verifies(data[ID_BYTES:], body) for key in keys for _, data in signatures
        ):
            return f"the policy's key for {checkpoint.origin} did not sign the checkpoint"
        return None


def read_policy(text: str) -> Policy:
    """Parse a policy. An error has the code ``bad_policy``, and names the line."""
    if len(text) > MAX_LENGTH:
        raise _bad(f"a policy has at most {MAX_LENGTH:,} characters")
    reader = _Reader()
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff")), 1):
        try:
            reader.read(line)
        except BadInput as error:
            raise _bad(f"line {number} of the policy: {error.message}") from None
    if reader.quorum is None:
        raise _bad("the policy has no `quorum` line; end it with `quorum NAME` or `quorum none`")
    quorum = None if reader.quorum == "none" else reader.quorum
    return Policy(tuple(reader.logs), tuple(reader.witnesses), tuple(reader.groups), quorum)


def policy_text(path: Path) -> str:
    """The text of a policy file. Raises BadInput, naming the file, unless it is a good policy."""
    try:
        with path.open("rb") as file:
            data = file.read(4 * MAX_LENGTH + 1)
        # Windows PowerShell's > writes UTF-16.
        wide = data.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
        read_policy(text := data.decode("utf-16" if wide else "utf-8", errors="replace"))
    except OSError as error:
        raise _bad(f"the policy {path} cannot be read: {error.strerror}") from None
    except BadInput as error:
        raise _bad(f"{path}: {error.message}") from None
    return text


def _bad(why: str) -> BadInput:
    return BadInput("bad_policy", why)


class _Reader:
    """What the lines so far have defined."""

    def __init__(self) -> None:
        self.logs: list[VerifierKey] = []
        self.witnesses: list[Witness] = []
        self.groups: list[Group] = []
        self.quorum: str | None = None
        self._names: set[str] = set()
        self._members: set[str] = set()
        self._publics: set[bytes] = set()

    def read(self, line: str) -> None:
        if re.search("[\x00-\x08\x0b-\x1f\x7f]", line):
            raise _bad("it holds a control character; save the file as plain UTF-8 text")
        match re.findall(r"[^ \t]+", re.sub(r"(^|[ \t])#.*", "", line)):
            case []:
                pass
            case ["log", key, *url] if len(url) <= 1:
                self._log(key)
            case ["witness", name, key, *url] if len(url) <= 1:
                witness = Witness(self._new_name(name), read_witness_key(key), *url)
                self._new_key(witness.key.public)
                self.witnesses.append(witness)
            case ["group", name, needed, *members] if members:
                self._group(name, needed, members)
            case ["quorum", name]:
                if self.quorum is not None:
                    raise _bad("a policy has only one `quorum` line")
                self.quorum = name if name == "none" else self._defined(name)
            case [word, *_] if word in _FORMS:
                raise _bad(f"write it as `{_FORMS[word]}`")
            case _:
                raise _bad("a line begins with log, witness, group, quorum or #")
        if max(len(self.logs), len(self.witnesses), len(self.groups)) > MAX_ENTRIES:
            raise _bad(f"a policy has at most {MAX_ENTRIES} each of logs, witnesses and groups")

    def _log(self, text: str) -> None:
        try:
            (key,) = read_keys(text)
        except BadInput:
            raise _bad(
                "the log's key is garbled or not Ed25519; "
                "`croupier keys public --origin` prints a venue's"
            ) from None
        self._new_key(key.public)
        self.logs.append(key)

    def _group(self, name: str, threshold: str, members: list[str]) -> None:
        for member in members:
            if self._defined(member) in self._members:
                raise _bad(f"{member} is already a member of a group, and may count only once")
            self._members.add(member)
        number = int(threshold) if re.fullmatch("[0-9]{1,9}", threshold) else 0
        needed = {"any": 1, "all": len(members)}.get(threshold, number)
        if not 1 <= needed <= len(members):
            raise _bad(f"the group needs all, any, or a number from 1 to {len(members)}")
        self.groups.append(Group(self._new_name(name), needed, tuple(members)))

    def _new_name(self, name: str) -> str:
        if name == "none":
            raise _bad("the name none is kept for `quorum none`")
        if name in self._names:
            raise _bad(f"the name {name} is already defined")
        self._names.add(name)
        return name

    def _defined(self, name: str) -> str:
        if name not in self._names:
            raise _bad(f"no earlier line defines a witness or group named {name}")
        return name

    def _new_key(self, public: bytes) -> None:
        if public in self._publics:
            raise _bad("an earlier line has the same public key, and a key may appear only once")
        self._publics.add(public)
