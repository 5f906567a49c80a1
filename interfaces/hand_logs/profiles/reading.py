"""Recognising a vendor's history, and reading its files by one profile."""

import re
from contextlib import suppress
from typing import Any

from ....domain.games.punto_banco.rules import PuntoBancoRules
from ....domain.refusal import BadInput
from ...spreadsheets.sheet import MAX_ROWS, check_limit
from ..archives import Files
from ..options import AuditOptions
from ..words import Vocabulary
from .documents import Records, document
from .history import History
from .loading import shipped
from .misreadings import refuse_misreading
from .paths import getter
from .profile import Profile
from .records import Record, RecordReader

_START_BYTES = 10_000
_LONGEST_EMPTY_PAGE = 2_000
_EMPTY_LIST = re.compile(rb'(?i)\[\s*\]|List"\s*:\s*(?:\{\s*\}|""|null)|List\s*/>|List>\s*</')


class _Recognised(Exception):
    pass


def recognise(data: bytes, options: AuditOptions) -> Profile | None:
    """The profile by which to read the file as a history. None if it is read by its columns."""
    if options.profile and options.profile.record:
        return options.profile
    if options.columns or not (plain := document(data, options.encoding)):
        return None
    # Searching a large file for each profile's names is slow, so its start is searched first.
    likely = _with_names_in(plain[:_START_BYTES])
    found = next((each for each in likely if _is_in(plain, each)), None)
    if found or len(plain) <= _START_BYTES:
        return found
    others = (each for each in _with_names_in(plain) if each not in likely)
    return next((each for each in others if _is_in(plain, each)), None)


def read_history(files: Files, options: AuditOptions, rules: PuntoBancoRules) -> History | None:
    """None for files that are to be read by their columns."""
    profile: Profile | None = None
    records: list[Record] = []
    keys: set[str] = set()
    empty, unknown, several = [], [], len(files.names) > 1
    for name, data in files:
        try:
            own = recognise(data, options)
            if own and profile and own is not profile:
                raise _mixed(f"it is {own.name}'s history, and another file is {profile.name}'s")
            profile = own or profile
            found = _records(data, own, options, keys) if own else []
            if not found and _is_empty_page(data, options):
                empty.append(name)
            elif not found and own:
                raise _no_record_fits(own)
            elif not found:
                unknown.append(name)
        except BadInput as error:
            raise BadInput(error.code, f"{name}: " * several + error.message) from None
        for row, record in enumerate(found, 1):
            record.file, record.row = name if several else "", row
        records += found
        check_limit(len(records), MAX_ROWS, "records")
    if profile is None:
        return None
    if unknown:
        raise BadInput(
            "profile_mismatch",
            f"{unknown[0]}: it is no known vendor's history, and another file is {profile.name}'s; "
            "leave it out, or audit it separately",
        )
    if not records:
        raise BadInput("no_coups", "the history has no records")
    history = History(profile, records, empty, keys, Vocabulary(options.words))
    refuse_misreading(history, options, rules)
    return history


def lookalike(data: bytes) -> str | None:
    """The vendor whose field names the file starts with, though it was not recognised."""
    return next((each.name for each in _with_names_in(data[:_START_BYTES])), None)


def _mixed(what: str) -> BadInput:
    return BadInput("mixed_histories", f"{what}; audit each vendor's records separately")


def _shapes(profile: Profile) -> list[frozenset[str]]:
    return [frozenset(fields.split()) for fields in (profile.record.has if profile.record else [])]


def _with_names_in(data: bytes) -> list[Profile]:
    return [
        each
        for each in shipped().values()
        if any(all(name.encode() in data for name in sorted(shape)) for shape in _shapes(each))
    ]


def _is_in(data: bytes, profile: Profile) -> bool:
    test = profile.record.recognise if profile.record else None
    confirms = getter(test)

    def look(fields: dict[str, Any]) -> Record:
        if not test or confirms(fields):
            raise _Recognised
        return Record()

    try:
        Records(_shapes(profile), look, Record).find(data)
    except _Recognised:
        return True
    except BadInput as error:
        # The reader of other logs takes damaged JSON, or says what is wrong with it.
        if error.code == "bad_xml":
            raise
    return False


def _records(data: bytes, profile: Profile, options: AuditOptions, keys: set[str]) -> list[Record]:
    """Adds to ``keys`` those of the objects whose money, if they have any, was not read."""
    reader = RecordReader(profile, options.decimal_mark, Vocabulary(options.words))
    finder = Records(_shapes(profile), reader.read, Record)
    plain = document(data, options.encoding)
    found = finder.find(plain) if plain else []
    if stray := finder.lists & finder.other_lists:
        raise BadInput(
            "profile_mismatch",
            f"one list named {min(stray)[:50]!r} holds records that fit the profile "
            f"{profile.name}, and another holds none that do",
        )
    for other in shipped().values() if found else ():
        if any(shape <= each for shape in _shapes(other) for each in finder.strays):
            raise _mixed(f"the file has records of both {profile.name} and {other.name}")
    keys.update(reader.keys, *finder.strays)
    return found


def _is_empty_page(data: bytes, options: AuditOptions) -> bool:
    """An export's last page often has no records. Any other file without them is a mistake."""
    plain = document(data, options.encoding) if len(data) <= _LONGEST_EMPTY_PAGE else None
    if not plain or not _EMPTY_LIST.search(plain):
        return False
    finder = Records([frozenset([""])], lambda _: Record(), Record)
    with suppress(BadInput):
        return not finder.find(plain) and not finder.other_lists
    return False


def _no_record_fits(profile: Profile) -> BadInput:
    fields = "; or ".join(profile.record.has if profile.record else ())
    return BadInput(
        "profile_mismatch",
        f"no JSON or XML record has the fields of the profile {profile.name} ({fields})",
    )
