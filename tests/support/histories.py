"""The vendors' sample histories, taken apart so that a test can vary them."""

import io
import json
import zipfile
from pathlib import Path

from croupier.interfaces.hand_logs.hand_log import audit_files, audit_log
from croupier.interfaces.hand_logs.options import AuditOptions

HISTORIES = Path(__file__).parents[1] / "cases" / "histories"
EXPECTED = json.loads((HISTORIES / "expected.json").read_bytes())
#: The keys that lead to each sample's records.
VENDORS = {
    "evolution": ["data", 0, "games"],
    "pragmatic": ["gameResult"],
    "dreamgaming": ["list"],
    "wm": ["result"],
    "allbet": ["histories"],
    "sexy": ["transactions"],
    "ezugi": ["data"],
    "sagaming": ["UserBetItemList", "UserBetItem"],
}


def records(vendor):
    found = json.loads((HISTORIES / f"{vendor}.json").read_bytes())
    for key in VENDORS[vendor]:
        found = found[key]
    return found


def saved(document):
    if isinstance(document, bytes):
        return document
    return (document if isinstance(document, str) else json.dumps(document)).encode()


def audit(document, **options):
    return audit_log(saved(document), "history", AuditOptions(**options))


def audit_pages(*pages):
    return audit_files([(f"page{at}", saved(page)) for at, page in enumerate(pages, 1)])


def summary(result):
    return result["coups"], result["wagers"], sorted(each["rule"] for each in result["findings"])


def expected(name):
    case = EXPECTED[name if "." in name else f"{name}.json"]
    return case["coups"], case["wagers"], case["rules"]


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, document in files.items():
            archive.writestr(name, saved(document))
    return out.getvalue()
