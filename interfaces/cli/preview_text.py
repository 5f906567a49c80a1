"""A correction's preview as text for a terminal."""

from collections.abc import Iterator

from ...application.queries.views import View
from ...application.replies.cases import Effects
from .printing import print_lines, print_view
from .replay_text import SUPPLIED, hands, winner

_IN_WORDS = (*Effects.__annotations__, "transfers", "debt")


def print_preview(preview: View, form: str) -> None:
    """For the reply to a request or an approval, and for a correction's file."""
    if form == "json":
        print_view(preview, form)
        return
    fields = {name: value for name, value in preview.items() if name not in _IN_WORDS}
    # Only some changes have `cancels_debt`, so it is said in words and is no column.
    fields["changes"] = [
        {name: value for name, value in change.items() if name != "cancels_debt"}
        for change in preview["changes"]
    ]
    print_view(fields, form)
    if lines := list(_lines(preview)):
        print_lines(["", *lines])


def _lines(preview: View) -> Iterator[str]:
    for card in preview.get("changed_cards", ()):
        old, new = card["before"] or "not drawn", card["after"] or "not drawn"
        yield f"Position {card['position']} ({card['hand'].title()}): from {old} to {new}."
    if "after" in preview:
        yield f"Before: {_outcome(preview['before'])}"
        yield f"After:  {_outcome(preview['after'])}"
        if preview["before"]["supplied"] or preview["after"]["supplied"]:
            yield SUPPLIED
    if "coups_voided" in preview:
        yield f"Coups voided: {preview['coups_voided']:,}."
    if "coups_restored" in preview:
        yield f"Coups restored: {preview['coups_restored']:,}."
    for change in preview["changes"]:
        if "cancels_debt" in change:
            yield f"The debt of {change['party']} falls by {change['cancels_debt']}."
        kind, _, customer = change["party"].partition(":")
        if kind == "debt":
            verb = "rises" if change["amount"].startswith("-") else "falls"
            yield f"The debt of {customer} {verb} by {change['amount'].lstrip('-')}."
    yield from (f"WARNING: {warning}" for warning in preview.get("warnings", ()))
    if (preview.get("debt") or "").strip("0."):
        yield f"To approve it with this debt, add --debt {preview['debt']}."


def _outcome(standing: View) -> str:
    return f"{hands(standing)}. {winner(standing) or 'Void'}."
