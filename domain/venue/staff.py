"""Members of staff and their roles."""

from dataclasses import dataclass, field
from typing import Literal

from ..events import Aggregate, Event
from ..refusal import Refusal

Role = Literal["dealer", "supervisor", "cashier", "compliance", "auditor", "administrator"]


@dataclass(kw_only=True)
class Staff(Aggregate):
    kind = "staff"

    #: The salted hash of the person's name.
    identity: str = ""
    roles: list[Role] = field(default_factory=list)
    #: They have left, and nothing lets them act or sign in.
    removed: bool = False


class StaffAdded(Event):
    """A member of staff was registered. ``identity`` is the salted hash of their name."""

    topic = "staff.added"

    identity: str

    def apply(self, staff: Staff) -> None:
        staff.identity = self.identity


class RoleGranted(Event):
    """The actor gave this person a role."""

    topic = "staff.role_granted"

    role: Role

    def apply(self, staff: Staff) -> None:
        staff.roles.append(self.role)


class RoleRevoked(Event):
    """The actor took a role from this person."""

    topic = "staff.role_revoked"

    role: Role

    def apply(self, staff: Staff) -> None:
        staff.roles = [role for role in staff.roles if role != self.role]


class StaffRemoved(Event):
    """This person left for good. Their roles, posts and tokens end in the same save."""

    topic = "staff.removed"

    reason: str | None

    def apply(self, staff: Staff) -> None:
        staff.removed = True


def require_not_removed(staff: Staff) -> None:
    if staff.removed:
        raise Refusal(
            "staff_removed", f"{staff.name} was removed; to take them back, use `staff add`"
        )


def remove(staff: Staff, by: str, reason: str | None) -> list[Event]:
    require_not_removed(staff)
    return [*(revoke(staff, role, by) for role in staff.roles), StaffRemoved(reason=reason)]


def grant(staff: Staff, role: Role, by: str) -> RoleGranted:
    require_not_removed(staff)
    if by == staff.name:
        raise Refusal("self_grant", "nobody grants themselves a role; ask another administrator")
    if role in staff.roles:
        raise Refusal("role_held", f"{staff.name} has the role {role} already")
    return RoleGranted(role=role)


def revoke(staff: Staff, role: Role, by: str) -> RoleRevoked:
    require_role(staff, role)
    if by == staff.name and role == "administrator":
        raise Refusal(
            "self_revoke", "another administrator must do this, so that one always remains"
        )
    return RoleRevoked(role=role)


def require_role(staff: Staff, role: Role) -> None:
    if role not in staff.roles:
        raise Refusal("role_missing", f"{staff.name} does not have the role {role}")
