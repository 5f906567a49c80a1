"""Who may see what. Who may do what is on each command."""

from .tokens import CUSTOMER

_OVERSEERS = frozenset({"supervisor", "compliance", "auditor"})
_ANYONE = _OVERSEERS | {"dealer", "cashier", "administrator", CUSTOMER}

#: What each kind of reading covers, and the roles that allow it. A customer sees only their own.
READING: dict[str, tuple[str, frozenset[str]]] = {
    "venue": ("The venue's settings, its public key and its latest checkpoint", _ANYONE),
    "tables": ("Tables, banks and table events", _OVERSEERS | {"dealer", CUSTOMER}),
    "accounts": ("An account's balance and standing", _OVERSEERS | {"cashier", CUSTOMER}),
    "identities": (
        "Who a customer is, and the cash log",
        frozenset({"cashier", "supervisor", "compliance"}),
    ),
    "exclusions": (
        "The exclusion register, and likely matches",
        frozenset({"supervisor", "compliance"}),
    ),
    "safeguards": ("Who held or excluded a customer, when and why", _OVERSEERS),
    "staff": ("Staff, their roles, and changes of rules and staff", _OVERSEERS | {"administrator"}),
    "coups": ("Coup records and replays", _OVERSEERS | {CUSTOMER}),
    "cases": ("Disputes and corrections", _OVERSEERS),
    "proof": ("Shoes, evidence packs, sealing and verification", _OVERSEERS),
    "reports": ("Reports on money and play", _OVERSEERS),
    "statements": ("Customer statements", _OVERSEERS | {"cashier", CUSTOMER}),
    "access": ("The record of access", frozenset({"compliance", "auditor", "administrator"})),
    "day_packs": (
        "Day packs, which hold the record of access and exclusions",
        frozenset({"compliance", "auditor"}),
    ),
    "own_data": ("A customer's copy of their own data", frozenset({"compliance", CUSTOMER})),
    "alerts": ("Alerts", frozenset({"compliance"})),
}
