"""A coup replayed."""

from fastapi import APIRouter

router = APIRouter()
