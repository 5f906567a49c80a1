"""A dispute's statement and a correction's notice in words, for the console and the PDFs."""

from datetime import date, datetime
from decimal import Decimal

from ...application.replies.coups import CardView
from ...application.replies.disputes import (
    CorrectionNotice,
    DisputedCoup,
    DisputeEntry,
    DisputeStatement,
    DisputeTerms,
)

#: Labels with their values.
Facts = list[tuple[str, str]]

_ACTIONS = {
    "resettle": "A coup was settled again",
    "void": "A coup was voided",
    "unwind": "Every coup of a shoe was voided",
    "adjust": "The account was adjusted",
    "reverse": "A transfer was reversed",
    "write_off": "A debt was written off",
    "undo": "An earlier correction was undone",
}
_CHECKS = {
    True: "Decided again from the record, it comes to the same result.",
    False: "Decided again from the record, it does NOT come to the same result.",
    None: "It cannot be checked while cards are face down.",
}
_SHUFFLES = {
    "proved": "The cards match the shoe's commitment.",
    "live": "The shoe is in use, so its shuffle cannot be proved yet.",
    "physical": "The shoe is physical: its cards are as they were reported.",
    "seed_lost": "The shoe's seed was lost, so its shuffle cannot be proved.",
    "wrong": "The cards do NOT match the shoe's commitment.",
}
_ENTRIES = {"note_added": "Note", "video_referenced": "Video", "opened": "Complaint"}
_RESULTS = {"win": "wins", "lose": "loses", "tie": "ties"}
_SUITS = {"c": "clubs", "d": "diamonds", "h": "hearts", "s": "spades"}
_RANKS = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}


def words(name: str) -> str:
    return name.replace("_", " ").replace("-", " ").capitalize()


def amount(plain: str) -> str:
    return format(Decimal(plain), ",f")


def gain(plain: str) -> str:
    return ("+" if Decimal(plain) > 0 else "") + amount(plain)


def day(text: str) -> str:
    found = date.fromisoformat(text[:10])
    return f"{found.day} {found:%b %Y}"


def moment(time: str) -> str:
    return f"{day(time)}, {datetime.fromisoformat(time):%H:%M}"


def what_was_done(action: str) -> str:
    return _ACTIONS.get(action) or words(action.rpartition(".")[2])


def party(name: str) -> str:
    """A customer's id as it is, and ``house:write_offs`` as ``House write offs``."""
    place, _, rest = name.partition(":")
    return f"{words(place)} {rest.replace('_', ' ')}" if rest else name


def entry_label(entry: DisputeEntry, status: str) -> str:
    name = entry["entry"]
    return words(status) if name == "decided" else _ENTRIES.get(name) or words(name)


def deadline(terms: DisputeTerms) -> str:
    due, decided = terms["due"], terms["decided"]
    if due is None:
        return "None was set"
    if decided:
        return f"{day(due)}: decided {'late' if decided[:10] > due else 'in time'}"
    return day(due) + (": overdue" if terms["overdue"] else "")


def regulator(terms: DisputeTerms) -> str:
    if told := terms["regulator_told"]:
        return f"Told, as recorded on {moment(told)}"
    if terms["report_from"] is None:
        return "No threshold for telling the regulator was set"
    threshold = amount(terms["report_from"])
    if terms["claimed"] is None:
        return f"Must be told of a claim of {threshold} or more. No amount is recorded yet"
    if terms["must_tell_regulator"]:
        return f"Must be told, and has not been: the claim is {threshold} or more"
    return f"Need not be told: the claim is below {threshold}"


def money_facts(statement: DisputeStatement) -> Facts:
    claimed, money = statement["claimed"], statement["money"]
    facts = [("Claimed", "Not recorded" if claimed is None else amount(claimed))]
    if money:
        facts += [
            ("Owed", gain(money["owed"])),
            ("Paid", gain(money["paid"])),
            ("Difference", gain(money["difference"])),
        ]
    return (
        [*facts, ("Corrected by", gain(statement["corrected"]))] if statement["customer"] else facts
    )


def money_note(statement: DisputeStatement) -> str:
    if not statement["money"]:
        return "Owed and paid need a customer, and a coup in which they took part."
    return (
        "Owed is the customer's net gain or loss by the rules, after any correction of the coup. "
        "Paid is what the table settled. The difference is owed less paid, and the last figure is "
        "what corrections have since given or taken."
    )


def _hand(cards: list[CardView], hand: str) -> str:
    faces = (dealt["card"] for dealt in cards if dealt["hand"] == hand)
    return ", ".join(
        f"{_RANKS.get(face[0], face[0])} of {_SUITS[face[1]]}" if face else "face down"
        for face in faces
    )


def coup_facts(coup: DisputedCoup) -> Facts:
    """How it stands now comes first, and how it was played second."""

    def hand_name(hand: str) -> str:
        return "Punter" if (hand, coup["game"]) == ("player", "chemin_de_fer") else words(hand)

    def hands(cards: list[CardView]) -> list[str]:
        return list(dict.fromkeys(dealt["hand"] for dealt in cards))

    facts = [
        ("Played", moment(coup["time"])),
        ("Game", f"{words(coup['game'])}, by the rules “{words(coup['preset'])}”"),
        ("Status", words(coup["status"])),
    ]
    for hand in hands(coup["cards"]):
        total = f" (total {coup['totals'][hand]})" if hand in coup["totals"] else ""
        facts.append((hand_name(hand), _hand(coup["cards"], hand) + total))
    if results := coup["results"].items():
        told = (f"{hand_name(hand)} {_RESULTS[result]} against Banker" for hand, result in results)
        facts.append(("Result", "; ".join(told)))
    if (first := coup["cards_as_played"]) != coup["cards"]:
        dealt = (f"{hand_name(hand)}: {_hand(first, hand)}" for hand in hands(first))
        facts.append(("First record", "; ".join(dealt)))
    if coup["rules"]:
        rules = " ".join(f"{one.rstrip('.')}." for one in coup["rules"])
        is_changed = coup["status"] in ("corrected", "void")
        facts.append(("Rules", f"As first played: {rules}" if is_changed else rules))
    checked = [_CHECKS[coup["same_result"]], _SHUFFLES[coup["shuffle"]], *coup["differences"]]
    facts.append(("Check", " ".join(checked)))
    if money := coup["money"]:
        owed, paid = gain(money["owed"]), gain(money["paid"])
        facts.append(("Customer", f"Owed {owed}, paid {paid}"))
    if coup["stack_before"] and coup["stack_after"]:
        before, after = amount(coup["stack_before"]), amount(coup["stack_after"])
        facts.append(("Their stack", f"{before} before the coup, {after} after it"))
    return facts


def notice_facts(notice: CorrectionNotice) -> Facts:
    def from_to(before: str, after: str) -> str:
        return f"{amount(before)} before, {amount(after)} after"

    facts = [
        ("Correction", f"{notice['correction']}: {what_was_done(notice['action']).lower()}"),
        ("Made", moment(notice["time"])),
        ("Change", gain(notice["change"])),
        ("Account", from_to(notice["balance_before"], notice["balance_after"])),
    ]
    if Decimal(notice["debt_before"]) or Decimal(notice["debt_after"]):
        facts.append(("Debt", from_to(notice["debt_before"], notice["debt_after"])))
    return facts
