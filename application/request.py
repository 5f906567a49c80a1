"""Input from outside, checked as it is built."""

from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from ..domain.refusal import BadInput


class Request(BaseModel):
    """Raises BadInput, in words that name the field."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def __init__(self, /, **fields: Any) -> None:
        try:
            super().__init__(**fields)
        except ValidationError as error:
            causes = [self._explain(cause) for cause in error.errors()[:5]]
            raise BadInput("bad_request", "; ".join(causes)) from None

    @classmethod
    def _explain(cls, cause: ErrorDetails) -> str:
        """Names the field and the fault, and never quotes the value."""
        where = ".".join(str(part)[:40] for part in cause["loc"]) or "the request"
        if cause["type"] == "string_pattern_mismatch":
            return f"{where} is malformed. {cls.describe(str(cause['loc'][0]))}".rstrip(". ")
        return f"{where}: {cause['msg'].removeprefix('Value error, ')}"

    @classmethod
    def describe(cls, field: str) -> str:
        schema = cls.model_json_schema()["properties"].get(field, {})
        options = [schema, *schema.get("anyOf", ())]
        return next((str(one["description"]) for one in options if "description" in one), "")
