"""What the tests of frozen venues share."""

import json
import lzma
from datetime import datetime, timedelta
from pathlib import Path

from croupier.application.auth import tokens

FORMATS = sorted(path for path in Path(__file__).parent.iterdir() if path.name.isdigit())


def verified(casino, frozen):
    note, key = ((frozen / name).read_text("utf-8") for name in ("venue.note", "venue.key"))
    return casino.verify(checkpoints=[note], public_key=key)["findings"] == []


def narrowed(found, expected):
    """Later releases may add columns and keys."""
    if isinstance(expected, dict):
        return {name: narrowed(found[name], old) for name, old in expected.items()}
    if isinstance(expected, list):
        return [narrowed(new, old) for new, old in zip(found, expected, strict=True)]
    return found


def expected_of(frozen):
    return json.loads(lzma.decompress((frozen / "expected.json.xz").read_bytes()))


def staff_tokens(casino, monkeypatch):
    """The demo's tokens last a year, so they are judged at the time of the dump."""
    time = datetime.fromisoformat(casino.table("LIVE")["time"])
    monkeypatch.setattr(tokens, "wall_clock", lambda: time)
    return json.loads((casino.context.folder / "demo-tokens.json").read_text())


def end_every_day(casino):
    """Returns the number of events in each day that has any."""
    played = {one["day"]: one["events"] for one in casino.days() if one["events"]}
    tomorrow = datetime.fromisoformat(f"{max(played)}T12:00Z") + timedelta(days=1)
    casino.context.clock = lambda: tomorrow
    casino.end_days()
    return played
