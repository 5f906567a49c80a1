"""Errors with a stable code and a message that says what to do."""


class CroupierError(Exception):
    """The base of every error that Croupier raises on purpose."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class BadInput(CroupierError):
    """The request is malformed. It changed nothing and left no receipt."""


class NotFound(BadInput):
    """A query names something that does not exist."""


class Refusal(CroupierError):
    """The rules forbid the command. The same key gets the same refusal again."""


class PrivateRefusal(Refusal):
    """A refusal that depends on a face-down card, so nothing of it may be stored."""
