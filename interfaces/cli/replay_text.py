"""Coups and replays as text for a terminal."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from ...application.queries.views import View
from ...application.replay.scene import words
from ...application.replay.standing import as_it_stands
from ...application.replies.coups import CoupRecord
from ...domain.table.coups import spot_name
from ..exports.columns import aligned, harmless

SHUFFLES = {
    "proved": "The shoe's revealed seed matches its commitment, and gives these cards.",
    "live": "The shoe is still in use, so its shuffle cannot be proved yet.",
    "physical": "The shoe is physical: its cards are as they were reported.",
    "seed_lost": "The shoe was abandoned without its seed, so its shuffle cannot be proved.",
    "wrong": "The cards do NOT match the shoe's commitment.",
}
VERDICTS = {
    True: "Deciding the coup again under the rules of its time gives the same result.",
    False: "Deciding the coup again gives a DIFFERENT result:",
    None: "Cards are still face down, so the coup cannot be decided again yet.",
}
SUPPLIED = "A card marked * was supplied by staff, not dealt to this coup."
_PARTS = {"before": "Since the coup before", "coup": "The coup", "after": "Afterwards"}


def hands(record: View) -> str:
    """``Player Kh 6d (6), Banker 2c 3s 3h (8)``. A card that staff supplied has a star."""
    held: dict[str, list[str]] = {}
    for dealt in record["cards"]:
        mark = "*" if dealt["position"] in record.get("supplied", ()) else ""
        held.setdefault(dealt["hand"], []).append((dealt["card"] or "??") + mark)
    totals = {hand: f" ({total})" for hand, total in record["totals"].items()}
    return ", ".join(
        f"{hand.title()} {' '.join(cards)}{totals.get(hand, '')}" for hand, cards in held.items()
    )


def winner(record: View) -> str:
    results = record["results"]
    if len(results) == 1:
        [(hand, result)] = results.items()
        return {"win": f"{hand.title()} wins", "lose": "Banker wins", "tie": "Tie"}[result]
    verbs = {"win": "wins", "lose": "loses", "tie": "ties"}
    return ", ".join(f"{hand.title()} {verbs[result]}" for hand, result in results.items())


def coup_lines(records: Iterable[CoupRecord], customer: str | None = None) -> Iterator[str]:
    """Each coup as it stands, with the customer's own wagers in place of the count of all."""
    wagers = ("Stake", "Net payout") if customer else ("Stakes",)
    headings = ("Coup", "Time", "Dealer", "Status", "Result", *wagers, "Cards")
    rows = (
        (
            record["coup"],
            f"{record['time'][:10]} {record['time'][11:19]}{record['time'][-6:]}",
            record["dealer"] or "",
            record["status"],
            "Void" if record["void"] else winner(record),
            *(_wagers_of(customer, record) if customer else [str(len(record["wagers"]))]),
            hands(record),
        )
        for record in map(as_it_stands, records)
    )
    return aligned(headings, rows, right={6 if customer else 5})


def _wagers_of(customer: str, record: View) -> tuple[str, str]:
    """What they staked on each spot, and their gain from it all."""
    theirs = [wager for wager in record["wagers"] if wager["customer"] == customer]
    if not theirs:
        return "Held the bank" if record["banker"] == customer else "None that stood", ""
    stakes = ", ".join(f"{Decimal(one['stake']):,} on {spot_name(one['spot'])}" for one in theirs)
    net = sum(Decimal(one["net"]) for one in theirs)
    return stakes, "" if record["status"] == "open" else f"{net:+,}" if net else str(net)


def replay_lines(story: View) -> Iterator[str]:
    game = story["game"].replace("_", " ")
    yield f"Coup {story['coup']}: {game} ({story['preset']}), {story['status']}"
    yield f"{story['time'][:10]} {story['time'][11:19]}, gaming day {story['gaming_day']}"
    if story["cards"]:
        yield ". ".join(filter(None, (hands(story), winner(story)))) + "."
    part = None
    for step in story["steps"]:
        if step["part"] != part:
            part = step["part"]
            yield f"\n{_PARTS[part]}"
        yield f"  {step['time'][11:19]}  {harmless(step['text'])}"
        yield from (f"{'':14}{reason}" for reason in step["because"])
    if story["wagers"]:
        yield ""
        yield from aligned(("Customer", "Spot", "Stake", "Net"), _cells(story["wagers"]), {2, 3})
    if story["stacks"]:
        yield ""
        yield from aligned(("Customer", "Stack before", "After"), _cells(story["stacks"]), {1, 2})
    if story["mispays"]:
        yield from _mispay_lines(story["mispays"])
    standing = story
    for correction in story["corrections"]:
        yield from _correction_lines(standing, correction)
        standing = correction
    yield f"\n{SHUFFLES[story['shuffle']]}"
    yield VERDICTS[story["same_result"]]
    yield from (f"  {difference}" for difference in story["differences"])


def _mispay_lines(mispays: list[View]) -> Iterator[str]:
    rows = (
        (one["customer"], one["owed"], one["paid"], one["difference"], words(one["status"]))
        for one in mispays
    )
    yield "\nMispays"
    yield from aligned(("Customer", "Owed", "Paid", "Difference", "Status"), rows, {1, 2, 3})
    for one in mispays:
        yield from (f"  {one['customer']}: {harmless(line)}" for line in one["history"])


def _correction_lines(before: View, after: View) -> Iterator[str]:
    when = after["time"][:16].replace("T", " ")
    action = f"undo of {after['undoes']}" if "undoes" in after else after["action"]
    yield (
        f"\nCorrection {after['correction']} ({action}), {when}: "
        f"asked for by {after['requested_by']}, approved by {after['approved_by']}"
    )
    if after["reason"]:
        yield f"  Reason: “{harmless(after['reason'])}”"
    yield f"  Before: {hands(before)}. {winner(before)}."
    yield "  After:  void.\n" if after["void"] else f"  After:  {hands(after)}. {winner(after)}.\n"
    if after["supplied"] and not after["void"]:
        yield f"  {SUPPLIED}\n"
    nets = (
        (old["customer"], old["spot"], old["stake"], old["net"], new["net"])
        for old, new in zip(before["wagers"], after["wagers"], strict=False)
    )
    yield from aligned(("Customer", "Spot", "Stake", "Net before", "Net after"), nets, {2, 3, 4})
    if after["changes"]:
        yield ""
        yield from aligned(("Party", "Change"), _cells(after["changes"]), {1})


def _cells(views: Iterable[View]) -> Iterator[list[str]]:
    return (list(view.values()) for view in views)
