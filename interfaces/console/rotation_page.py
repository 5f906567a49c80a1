"""The bank's rotation."""

from fastapi import APIRouter

router = APIRouter()
