"""Routes whose return annotation goes into the OpenAPI document, and is not enforced."""

from collections.abc import Callable
from typing import Any, get_origin, get_type_hints

from fastapi.routing import APIRoute
from typing_extensions import is_typeddict


def reply_type(endpoint: Callable[..., Any]) -> Any:
    """The TypedDict that it returns, or None where it returns text or a file."""
    returned = get_type_hints(endpoint)["return"]
    return returned if is_typeddict(get_origin(returned) or returned) else None


class UnfilteredRoute(APIRoute):
    """FastAPI would validate each reply against its type, and drop any key that is not declared."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        if reply_type(endpoint):
            options["response_model"] = dict[str, Any]
        super().__init__(path, endpoint, **options)
