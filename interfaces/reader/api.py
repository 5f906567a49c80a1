"""The reader's two calls to the service."""

from hashlib import sha256
from http import HTTPStatus
from typing import Any

import requests

from ...domain.refusal import Refusal
from ...infrastructure.errors import Unavailable
from .kept import Request

#: Short, since the shoe's frames wait in the system's buffer meanwhile.
_TIMEOUT_SECONDS = 3
#: After any other failure, nothing says whether an earlier try of the command was carried out.
_REFUSED = (HTTPStatus.NOT_FOUND, HTTPStatus.CONFLICT, HTTPStatus.UNPROCESSABLE_ENTITY)


class Api:
    """A call raises ``Refusal`` if the answer is no, and ``Unavailable`` if there is none."""

    def __init__(self, url: str, token: str) -> None:
        self._url, self._token = url.rstrip("/"), token
        self.sender = sha256(token.encode()).hexdigest()

    def table(self, name: str) -> dict[str, Any]:
        return self._call("GET", f"tables/{name}")

    def send(self, request: Request) -> dict[str, Any]:
        headers = {"Idempotency-Key": request.key}
        path = f"commands/{request.command}"
        return self._call("POST", path, json=request.fields, headers=headers)

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request

    def _call(self, method: str, path: str, **given: Any) -> dict[str, Any]:
        try:
            response = requests.request(
                method,
                f"{self._url}/v1/{path}",
                auth=self._sign,
                timeout=_TIMEOUT_SECONDS,
                allow_redirects=False,
                **given,
            )
            body = response.json()
        except requests.RequestException as error:
            cause = f"the service does not answer ({type(error).__name__})"
            raise Unavailable("service_away", cause) from None
        match body:
            case {"table": str()} if response.status_code == HTTPStatus.OK:
                return dict(body)
            case {"code": str(code), "detail": str(detail)}:
                raise (Refusal if response.status_code in _REFUSED else Unavailable)(code, detail)
        raise Unavailable("service_away", f"the answer (HTTP {response.status_code}) is not ours")
