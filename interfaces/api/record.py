"""Reading people, coups, cases and proofs."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.responses import PlainTextResponse

from ...application import NotFound
from ...application.fields import CorrectionId, CoupId, CustomerId, DisputeId, ShoeId
from ...application.queries.cases import CorrectionFilters
from ...application.queries.disputes import DisputeFilters
from ...application.queries.filters import CoupFilters
from ...application.replies.accounts import AccountView, CustomerIdentity
from ...application.replies.cases import CorrectionFile, CorrectionView
from ...application.replies.coups import CoupRecord
from ...application.replies.disputes import DisputeFile, DisputeView
from ...application.replies.replays import Replay
from ...application.replies.shoes import ShoeView
from ...application.replies.staff import CallerView, StaffMember
from ...application.replies.venue import ProofView, VenueView
from ...application.request import Request
from .downloads import BINARY, attachment
from .gate import Caller, Served
from .paging import DEFAULT_LIMIT, Cursor, Limit, Page, after_cursor, page
from .routing import UnfilteredRoute

router = APIRouter(route_class=UnfilteredRoute)


class _CoupQuery(CoupFilters):
    limit: Limit = DEFAULT_LIMIT


class _DisputeQuery(DisputeFilters):
    limit: Limit = DEFAULT_LIMIT


class _CorrectionQuery(CorrectionFilters):
    limit: Limit = DEFAULT_LIMIT


def _and_one_more(query: Request, limit: int) -> dict[str, Any]:
    return query.model_dump(exclude_defaults=True) | {"limit": limit + 1}


@router.get("/me", tags=["People"])
def show_caller(caller: Caller) -> CallerView:
    """Whose token this is, and their roles."""
    return {"holder": caller.name, "roles": sorted(caller.guard.actor().roles)}


@router.get("/venue", tags=["People"])
def show_venue(caller: Caller) -> VenueView:
    """The venue's name, currency, time zone and cut-off."""
    return caller.venue()


@router.get("/staff", tags=["People"])
def list_staff(
    caller: Caller, cursor: Cursor = None, limit: Limit = DEFAULT_LIMIT
) -> Page[StaffMember]:
    """Members of staff and their roles."""
    return page(after_cursor(caller.staff(), "staff", cursor), limit, "staff")


@router.get("/customers", tags=["People"])
def find_customers(
    caller: Caller,
    query: Annotated[str, Query(max_length=200, description="Words of their details.")] = "",
    cursor: Cursor = None,
    limit: Limit = DEFAULT_LIMIT,
) -> Page[CustomerIdentity]:
    """Customers' identities. The look-up is recorded."""
    return page(caller.customers(query, limit=limit + 1, after=cursor or ""), limit, "customer")


@router.get("/accounts/{customer}", tags=["People"])
def show_account(caller: Caller, customer: CustomerId) -> AccountView:
    """An account's balance, debt and standing."""
    return caller.account(customer)


@router.get("/coups", tags=["Coups"])
def find_coups(caller: Caller, query: Annotated[_CoupQuery, Query()]) -> Page[CoupRecord]:
    """Coup records, in the order played."""
    found = caller.coups(**_and_one_more(query, query.limit))
    return page(found, query.limit, "event")


@router.get("/coups/{coup}", tags=["Coups"])
def replay_coup(caller: Caller, coup: CoupId) -> Replay:
    """One coup told step by step from its events, and decided again."""
    return caller.replay(coup)


@router.get(
    "/coups/{coup}/evidence",
    tags=["Coups"],
    response_class=Response,
    responses={200: {"content": {"application/zip": {"schema": BINARY}}}},
)
def export_evidence(caller: Caller, service: Served, coup: CoupId) -> Response:
    """The coup's evidence pack. Taking it is recorded."""
    with service.heavy():
        pack = caller.evidence(coup)
    return Response(pack, media_type="application/zip", headers=attachment(f"{coup}.zip"))


@router.get("/shoes/{shoe}", tags=["Coups"])
def show_shoe(caller: Caller, shoe: ShoeId) -> ShoeView:
    """A shoe's coups, its five roads, and the proof of its shuffle."""
    return caller.shoe(shoe)


@router.get("/disputes", tags=["Cases"])
def find_disputes(caller: Caller, query: Annotated[_DisputeQuery, Query()]) -> Page[DisputeView]:
    """Disputes, oldest first."""
    return page(caller.disputes(**_and_one_more(query, query.limit)), query.limit, "event")


@router.get("/disputes/{dispute}", tags=["Cases"])
def show_dispute(caller: Caller, dispute: DisputeId) -> DisputeFile:
    """A dispute with its notes and corrections."""
    return caller.dispute(dispute)


@router.get("/corrections", tags=["Cases"])
def find_corrections(
    caller: Caller, query: Annotated[_CorrectionQuery, Query()]
) -> Page[CorrectionView]:
    """Corrections, oldest first."""
    return page(caller.corrections(**_and_one_more(query, query.limit)), query.limit, "event")


@router.get("/corrections/{correction}", tags=["Cases"])
def show_correction(caller: Caller, correction: CorrectionId) -> CorrectionFile:
    """A correction with its preview by customer."""
    return caller.correction(correction)


@router.get("/proof", tags=["Proof"])
def show_proof(caller: Caller, service: Served) -> ProofView:
    """How far the log is projected and sealed, the latest verification, and the oldest reading."""
    return service.proof(caller)


@router.get("/checkpoint", tags=["Proof"], response_class=PlainTextResponse)
def show_checkpoint(caller: Caller, service: Served) -> str:
    """The latest signed checkpoint. Anyone with a token may keep one."""
    if note := service.checkpoint():
        return note
    raise NotFound("not_sealed", "nothing is sealed yet")


@router.get("/public-key", tags=["Proof"], response_class=PlainTextResponse)
def show_public_key(caller: Caller) -> str:
    """What checks the venue's checkpoints and evidence packs: one key a line."""
    return caller.public_key()
