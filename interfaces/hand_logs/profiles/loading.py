"""Reading a profile's file, writing one, and applying its choices."""

import tomllib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

import tomli_w
from pydantic import ValidationError

from ....application.hand_logs.wagers import RULES_MONEY
from ....domain.games import presets
from ....domain.refusal import BadInput
from ...spreadsheets.decoding import decode
from ..options import AuditOptions
from .profile import Profile

MAX_PROFILE_BYTES = 20_000
MAX_PROFILE_LINES = 400

_SINGLE_CHOICES = ("card_codes", "decimal_mark", "encoding", "sheet", "preset", "decks")
_PLAINER = {"extra_forbidden": "a profile has no such key", "missing": "this key is missing"}


def load_profile(data: bytes, name: str = "the profile") -> Profile:
    """A wrong profile is refused with ``bad_profile``, in a message that names the line."""
    lines = decode(data[:MAX_PROFILE_BYTES], None)[0].replace("\r\n", "\n").split("\n")
    if len(data) > MAX_PROFILE_BYTES or len(lines) > MAX_PROFILE_LINES:
        limit = f"{MAX_PROFILE_BYTES:,} bytes and {MAX_PROFILE_LINES} lines"
        raise BadInput("bad_profile", f"{name}: a profile may have at most {limit}")

    def wrong(keys: Sequence[str | int], why: str) -> BadInput:
        path = [key for key in keys if key != "[key]"]
        key = ".".join(key for key in path if isinstance(key, str))
        where = f"{name}, line {_line_of(lines, path)}"
        return BadInput("bad_profile", ": ".join(filter(None, (where, key, why))))

    try:
        # With parse_float, a rule such as commission_percent = 4.5 never becomes a float.
        document = tomllib.loads("\n".join(lines), parse_float=str)
        if "based_on" in document:
            if (base := shipped().get(str(document.pop("based_on")))) is None:
                raise wrong(["based_on"], f"the shipped profiles are {', '.join(shipped())}")
            document = _merged(base.model_dump(by_alias=True, exclude_unset=True), document)
        profile = Profile.model_validate(document)
    except tomllib.TOMLDecodeError as error:
        fault = str(error).replace("end of document", f"the end, line {len(lines)}")
        raise BadInput("bad_profile", f"{name} is not TOML: {fault}") from None
    except RecursionError:
        raise BadInput("bad_profile", f"{name} is nested too deeply") from None
    except ValidationError as error:
        # A misspelt key is also a missing one, and the misspelling has the line to mend.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        why = _PLAINER.get(first["type"], first["msg"].removeprefix("Value error, "))
        raise wrong(first["loc"], why) from None
    try:
        presets.override(presets.preset("punto_banco", profile.preset), profile.rules, RULES_MONEY)
    except BadInput as error:
        named = [rule for rule in profile.rules if rule in error.message]
        raise wrong(["rules", *named[:1]], error.message) from None
    return profile


@cache
def shipped() -> dict[str, Profile]:
    """The vendors' profiles, by the names that ``--profile`` takes."""
    found = sorted((files(__package__) / "vendors").iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".toml"): load_profile(file.read_bytes(), file.name)
        for file in found
        if file.name.endswith(".toml")
    }


def profile_text(name: str, options: AuditOptions) -> str:
    """A profile that makes the same choices as these options."""
    options = with_profile(options)
    profile = options.profile
    document = profile.model_dump(by_alias=True, exclude_unset=True) if profile else {}
    columns: dict[str, list[str]] = {}
    for role, header in options.columns:
        columns.setdefault(role, []).append(header)
    choices = {choice: getattr(options, choice) for choice in _SINGLE_CHOICES} | {
        "columns": {role: each[0] if len(each) == 1 else each for role, each in columns.items()},
        "words": dict(options.words),
        "rules": dict(options.rules),
    }
    return tomli_w.dumps(document | {"name": name} | {k: v for k, v in choices.items() if v})


def with_profile(options: AuditOptions) -> AuditOptions:
    """The options, with their profile's choice wherever they make none."""
    profile = options.profile
    if profile is None:
        return options
    given = {role for role, _ in options.columns}
    columns = [(r, h) for r, headers in profile.columns.items() if r not in given for h in headers]
    return replace(
        options,
        columns=[*columns, *options.columns],
        words=profile.words | dict(options.words),
        rules=profile.rules | dict(options.rules),
        **{key: getattr(options, key) or getattr(profile, key) for key in _SINGLE_CHOICES},
    )


def _merged(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merged(base.get(key), value) for key, value in changes.items()}


def _line_of(lines: list[str], keys: Sequence[str | int]) -> int:
    """The line that sets this key or, failing that, its table.

    tomllib keeps no line numbers, so ever more of the file is parsed until the key appears.
    """
    best, deepest, complete = 1, 0, 0
    for count in range(1, len(lines) + 1):
        try:
            value: Any = tomllib.loads("\n".join(lines[:count]))
        except tomllib.TOMLDecodeError:
            continue
        depth = 0
        for key in keys:
            holder = dict(enumerate(value)) if isinstance(value, list) else value
            if isinstance(holder, dict) and key in holder:
                value = holder[key]
            elif key != 0:  # A single value stands for a list of one.
                break
            depth += 1
        if depth > deepest:
            best, deepest = complete + 1, depth
        complete = count
    return best
