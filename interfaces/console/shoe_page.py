"""A shoe's roads and proof."""

from fastapi import APIRouter

router = APIRouter()
