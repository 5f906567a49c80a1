"""Saying what a checker's policy made of a checkpoint."""

from ....infrastructure.crypto.checkpoints import parse_note
from ....infrastructure.crypto.policy import Policy, Witnessing
from ...replies.venue import Witnessed
from ..verification.findings import Report


def witnessed_view(witnessing: Witnessing, size: int) -> Witnessed:
    time = witnessing.existed_by
    return {
        "existed_by": time.isoformat() if time else None,
        "size": size,
        "cosigned": {name: time.isoformat() for name, time in witnessing.cosigned.items()},
    }


def witnessed_sentence(view: Witnessed, events: str) -> str:
    """For a policy that was met. ``events`` says which events the checkpoint covers."""
    if not (time := view["existed_by"]):
        return "the policy asks for no witness, so nothing shows by when the events existed"
    return (
        f"{events} are known to have existed by {time[:10]} {time[11:19]} UTC "
        f"(cosigned by {', '.join(view['cosigned'])})"
    )


def hold_packs_to(policy: Policy, notes: list[tuple[str, str]], report: Report) -> Witnessed:
    """Report on each pack's note, by its file's name. Returns the result that proves least."""
    views = []
    for name, note in notes:
        witnessing = policy.check(note)
        views.append(witnessed_view(witnessing, parse_note(note).size))
        if witnessing.problem:
            report.findings.add(None, "not_witnessed", f"{name}: {witnessing.problem}")
        else:
            said = witnessed_sentence(views[-1], f"the events of {name}")
            report.notes.add(None, "witnessed", said)
    return max(views, key=lambda view: (view["existed_by"] is None, view["existed_by"] or ""))
