"""Recognising a vendor's history, and reading its files by one profile."""

import re
from typing import Any

from ....domain.refusal import BadInput
from ...spreadsheets.sheet import MAX_ROWS, check_limit
from ..archives import Files
from ..options import AuditOptions
from .documents import Records, document
from .history import History
from .loading import shipped
from .paths import getter
from .profile import Profile
from .records import Record, RecordReader

_LONGEST_EMPTY_PAGE = 2_000
_EMPTY_LIST = re.compile(rb'\[\s*\]|List"\s*:\s*(?:\{\s*\}|""|null)|List\s*/>|List>\s*</')


class _Recognised(Exception):
    pass


def recognise(data: bytes, options: AuditOptions) -> Profile | None:
    """The profile by which to read the file as a history. None if it is read by its columns."""
    if options.profile and options.profile.record:
        return options.profile
    if options.columns or not (plain := document(data, options.encoding)):
        return None
    return next((each for each in shipped().values() if _is_in(plain, each)), None)


def read_history(files: Files, options: AuditOptions) -> History | None:
    """None for a single file that is to be read by its columns."""
    profile: Profile | None = None
    records: list[Record] = []
    empty, several = [], len(files.names) > 1
    for name, data in files:
        try:
            own = recognise(data, options)
            if not (own or several):
                return None
            if own and profile and own is not profile:
                raise BadInput(
                    "mixed_histories",
                    f"it is {own.name}'s history, and the files before it are {profile.name}'s; "
                    "audit each vendor's files separately",
                )
            profile = own or profile
            found = _records(data, own, options) if own else []
            if not found:
                _refuse_unless_empty(data, own, options)
                empty.append(name)
        except BadInput as error:
            raise BadInput(error.code, f"{name}: " * several + error.message) from None
        for row, record in enumerate(found, 1):
            record.file, record.row = name if several else "", row
        records += found
        check_limit(len(records), MAX_ROWS, "records")
    if profile is None or not records:
        raise BadInput("no_coups", "the history has no records")
    return History(profile, records, empty)


def _shapes(profile: Profile) -> list[frozenset[str]]:
    return [frozenset(fields.split()) for fields in (profile.record.has if profile.record else [])]


def _is_in(data: bytes, profile: Profile) -> bool:
    shapes = [s for s in _shapes(profile) if all(name.encode() in data for name in sorted(s))]
    test = profile.record.recognise if profile.record else None
    confirms = getter(test)

    def look(fields: dict[str, Any]) -> Record:
        if not test or confirms(fields):
            raise _Recognised
        return Record()

    try:
        if shapes:
            Records(shapes, look, Record).find(data)
    except _Recognised:
        return True
    except BadInput as error:
        # The reader of other logs takes damaged JSON, or says what is wrong with it.
        if error.code == "bad_xml":
            raise
    return False


def _records(data: bytes, profile: Profile, options: AuditOptions) -> list[Record]:
    finder = Records(_shapes(profile), RecordReader(profile, options.decimal_mark).read, Record)
    plain = document(data, options.encoding)
    found = finder.find(plain) if plain else []
    if stray := finder.lists & finder.other_lists:
        raise BadInput(
            "profile_mismatch",
            f"one list named {min(stray)[:50]!r} holds records that fit the profile "
            f"{profile.name}, and another holds none that do",
        )
    return found


def _refuse_unless_empty(data: bytes, profile: Profile | None, options: AuditOptions) -> None:
    """An export's last page often has no records. Any other file without them is a mistake."""
    plain = document(data, options.encoding)
    if plain and len(plain) <= _LONGEST_EMPTY_PAGE:
        finder = Records([frozenset([""])], lambda _: Record(), Record)
        if not finder.find(plain) and not finder.other_lists and _EMPTY_LIST.search(plain):
            return
    if profile and profile.record:
        fields = "; or ".join(profile.record.has)
        why = f"no JSON or XML record has the fields of the profile {profile.name} ({fields})"
    else:
        why = (
            "it is no known vendor's history. Files are audited together only by a profile that "
            "says how to tell a repeated round; give one with --profile, or audit it separately"
        )
    raise BadInput("profile_mismatch", why)
