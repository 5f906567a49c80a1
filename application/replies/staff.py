"""Staff, their roles, and tokens."""

from typing_extensions import TypedDict

from .values import Time


class RolesReply(TypedDict):
    staff: str
    roles: list[str]


class StaffMember(RolesReply):
    full_name: str
    removed: bool


class CallerView(TypedDict):
    holder: str
    roles: list[str]


class StoredToken(TypedDict):
    """What a receipt keeps of a token: everything but the token itself."""

    holder: str
    number: int
    expires: Time


class TokenReply(StoredToken):
    token: str


class StoredNewStaff(RolesReply, StoredToken):
    """What a receipt keeps of a new member of staff."""


class NewStaffReply(RolesReply, TokenReply):
    """A new member of staff, with their first token."""


class RevocationReply(TypedDict):
    """The numbers of the tokens that were revoked."""

    holder: str
    revoked: list[int]


class RemovalReply(TypedDict):
    """What a removal ended: roles, tokens by their numbers, and posts by their tables."""

    staff: str
    revoked_roles: list[str]
    revoked_tokens: list[int]
    relieved_at: list[str]
