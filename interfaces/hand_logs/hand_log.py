"""Auditing a hand log from its bytes. Nothing is stored, and every refusal is a ``BadInput``."""

from typing import Any, cast

from ...application.hand_logs import checker
from ...application.hand_logs.wagers import RULES_MONEY
from ...domain.games import presets
from ...domain.games.punto_banco.rules import PuntoBancoRules
from ...domain.refusal import BadInput
from .entries import Entries, rows_note
from .files import sheets
from .header_row import find_headers
from .options import AuditOptions

_DEFAULTS = AuditOptions()


def audit_log(data: bytes, name: str, options: AuditOptions = _DEFAULTS) -> dict[str, Any]:
    """The findings, with how the file was read, as JSON would hold them."""
    rules = _rules(options)
    found = find_headers(sheets(data, name, options), options.columns)
    entries = Entries(found, options)
    verdict = checker.check(entries, rules)
    layout, notes = entries.layout, [*found.sheet.notes, *entries.notes()]
    if not (verdict.coups or verdict.totals_only or verdict.findings):
        taken = "; ".join(f"{role}: {', '.join(names)}" for role, names in layout.taken().items())
        raise BadInput(
            "no_coups", f"no row has cards or totals in the columns taken ({taken}); see --column"
        )
    if verdict.unsettled:
        what = "Payout not checked, since the log says too little of the cards"
        notes.append(rows_note(what, verdict.unsettled))
    return {
        "coups": verdict.coups,
        "totals_only": verdict.totals_only,
        "wagers": verdict.wagers,
        "shoes": verdict.shoes,
        "preset": rules.preset,
        "decks": rules.decks,
        "format": found.sheet.format,
        "columns": layout.taken(),
        "ignored_columns": [layout.name(at) for at in layout.free() if found.headers[at].strip()],
        "notes": notes,
        **verdict.report(),
    }


def explain_row(
    data: bytes, name: str, row: int, options: AuditOptions = _DEFAULTS
) -> dict[str, Any]:
    """One row's coup step by step, with its findings."""
    rules = _rules(options)
    entries = Entries(find_headers(sheets(data, name, options), options.columns), options)
    steps, findings = checker.explain(entries, rules, row)
    return {"row": row, "steps": steps, "findings": [finding.as_json() for finding in findings]}


def _rules(options: AuditOptions) -> PuntoBancoRules:
    overrides = dict(options.rules) | ({} if options.decks is None else {"decks": options.decks})
    preset = presets.preset("punto_banco", options.preset)
    return cast(PuntoBancoRules, presets.override(preset, overrides, RULES_MONEY))
