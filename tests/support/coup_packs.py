"""Taking a coup's evidence pack apart, and putting it together as a dishonest venue could."""

import io
import json
import zipfile
from contextlib import suppress

from croupier.application import commands as c
from croupier.application.proof import sealing
from croupier.application.proof.evidence.examination import Incomplete, examine
from croupier.application.proof.evidence.pack import Manifest
from croupier.application.proof.evidence.page import page_files
from croupier.infrastructure.crypto.checkpoints import parse_note
from croupier.infrastructure.errors import DamagedLog
from croupier.infrastructure.eventstore.bodies import decode
from croupier.infrastructure.eventstore.rows import Row


def files_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def events_of(files):
    return [json.loads(line) for line in files["events.jsonl"].splitlines()]


def signed_again(house, files, coup, events=None, signer=None):
    """What a dishonest venue can make with its key. Other events get a page to match."""
    files = {name: content for name, content in files.items() if name != "manifest.txt"}
    if events is not None:
        files["events.jsonl"] = "".join(json.dumps(event) + "\n" for event in events).encode()
        rows = [
            Row(e["stream"], e["version"], e["name"], e["body"].encode(), e["event"])
            for e in events
        ]
        with suppress(Incomplete, DamagedLog):
            checkpoint = parse_note(files["checkpoint.txt"].decode())
            files |= page_files(examine(coup, map(decode, rows)), checkpoint, len(rows))
    manifest = Manifest.of(house.context.charter.venue_id, coup, files)
    note = (signer or sealing.signer(house.context)).sign_text(str(manifest))
    return zipped(files | {"manifest.txt": note})


def correct(house, request):
    house.compliance.do(c.Approve(correction=house.supervisor.do(request)["correction"]))
