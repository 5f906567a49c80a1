"""Writing an audit's result as xlsx or PDF. It needs no database."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import BinaryIO

from ...application import BadInput
from ...application.context import SOFTWARE
from .findings import Result, coverage_facts, reading_facts

FINDINGS_FORMATS = ("xlsx", "pdf")
_FILES_NAMED = 20


def write_findings(
    result: Result, names: Sequence[str], form: str, out: BinaryIO, rules: Mapping[str, object]
) -> None:
    """``result`` is from ``audit_log``, and ``names`` are those of the files that it read.

    ``rules`` are the house rules that were changed for the audit.
    """
    made = datetime.now(UTC)
    more = f" and {len(names) - _FILES_NAMED:,} more" if len(names) > _FILES_NAMED else ""
    facts = [
        ("Log", ", ".join(names[:_FILES_NAMED]) + more),
        *coverage_facts(result),
        *reading_facts(result, rules),
        *(("Note", note) for note in result["notes"]),
        ("Generated", f"{made.isoformat(' ', 'seconds')} by Croupier {SOFTWARE}"),
    ]
    # Imported here, so that each format starts without the other's library.
    if form == "xlsx":
        from .findings_xlsx import write_findings_xlsx

        write_findings_xlsx(result, facts, out)
    elif form == "pdf":
        from .findings_pdf import write_findings_pdf

        write_findings_pdf(result, facts, made, out)
    else:
        raise BadInput("unknown_format", f"the formats are {' and '.join(FINDINGS_FORMATS)}")
