"""What the routes of casework share. Under /v1/casework the gate lets in only compliance."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request

from ...application.casework.session import Casework
from .routing import UnfilteredRoute


async def _officer(request: Request) -> Casework:
    casework: Casework = request.state.session
    return casework


Officer = Annotated[Casework, Depends(_officer)]


def casework_router() -> APIRouter:
    """List the module that holds it in casework.py."""
    return APIRouter(prefix="/casework", route_class=UnfilteredRoute, tags=["Casework"])
