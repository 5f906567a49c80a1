"""The page that checks a coup's pack in a browser: the files of checker_source, joined into one."""

from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from string import Template

_SOURCE = Path(__file__).with_name("checker_source")
_SCRIPTS = (
    "basics.js",
    "zip.js",
    "notes.js",
    "witnesses.js",
    "known_events.js",
    "pack.js",
    "coup.js",
    "shuffle.js",
    "punto_banco.js",
    "corrections.js",
    "mispays.js",
    "check.js",
    "drawing.js",
    "form.js",
)


def checker_page() -> bytes:
    """The same bytes for every venue, and on every system."""
    script, style = "".join(f"\n{_read(name)}" for name in _SCRIPTS), f"\n{_read('checker.css')}"
    page = Template(_read("checker.html")).substitute(
        script=script, script_hash=_policy_hash(script), style=style, style_hash=_policy_hash(style)
    )
    return page.encode()


def _read(name: str) -> str:
    return (_SOURCE / name).read_text("utf-8")


def _policy_hash(text: str) -> str:
    """How a content security policy names the one script or style that may run."""
    return f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}"
