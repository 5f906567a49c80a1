"""Reading and checking the casework log itself."""

from typing import Annotated

from fastapi import Query

from ...application.casework.upkeep import record_of_access
from ...application.replies.casework_log import CaseworkAccessList, CaseworkVerification
from .casework_routing import Officer, casework_router

router = casework_router()


@router.get("/verification")
def verify_casework(
    officer: Officer, checkpoint: Annotated[str | None, Query(max_length=100)] = None
) -> CaseworkVerification:
    """Check the casework log. It must still hold `checkpoint`, from an earlier result."""
    return officer.verify([checkpoint] if checkpoint else [])


@router.get("/access")
def list_casework_access(officer: Officer) -> CaseworkAccessList:
    """Casework's own record of access."""
    return {"items": record_of_access(officer)}
