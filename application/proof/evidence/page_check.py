"""Whether a pack's page is the one that its events give.

The page is drawn again and compared byte for byte. Reading its cards and amounts would not do:
added text or a changed style can show a reader something else.
"""

from collections.abc import Mapping
from io import BytesIO
from itertools import zip_longest

from ....domain.refusal import BadInput
from ....infrastructure.crypto.checkpoints import Checkpoint
from . import pack
from .examination import Examination
from .page import LAYOUTS

#: The one release whose packs name no layout.
_FORMAT_1_RELEASE = "1.0.0"


def page_findings(
    files: Mapping[str, bytes], examination: Examination, checkpoint: Checkpoint, events: int
) -> list[str]:
    """Raises BadInput for a layout that only a later release could draw."""
    if pack.LAYOUT not in files:
        if examination.dossier.opened.software == _FORMAT_1_RELEASE:
            return []
        return [f"{pack.LAYOUT} is missing, though the coup was played on a release that writes it"]
    if examination.findings:
        return []  # The pack fails already, and its page lists faults in another release's words.
    if (draw := LAYOUTS.get(files[pack.LAYOUT])) is None:
        raise BadInput(
            "newer_pack",
            f"this cannot be checked: {pack.LAYOUT} names an unknown layout; "
            "if a later release wrote it, upgrade Croupier",
        )
    lines = zip_longest(BytesIO(files[pack.PAGE]), BytesIO(draw(examination, checkpoint, events)))
    for number, (given, due) in enumerate(lines, 1):
        if given != due:
            return [f"{pack.PAGE} is not the page that the events give: line {number} differs"]
    return []


def page_notes(files: Mapping[str, bytes]) -> list[str]:
    if pack.LAYOUT in files:
        return []
    return [
        f"{pack.PAGE} is signed, not checked, since the pack says that it is of format 1: "
        "compare it with the result given here, or ask for a new pack."
    ]
