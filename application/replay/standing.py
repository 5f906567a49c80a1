"""How a corrected coup stands, beside its record of how it was played."""

from ..queries.views import View
from ..replies.coups import CoupRecord


def as_it_stands(record: CoupRecord) -> View:
    """For showing: the record with its present outcome, and with ``void`` for any void coup."""
    return {**record, "void": record["status"] == "void", **record.get("now", {})}
