"""Auditing a hand log from its bytes. Nothing is stored, and every refusal is a ``BadInput``."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

from ...application.hand_logs import checker
from ...application.hand_logs.entries import Entry
from ...application.hand_logs.wagers import RULES_MONEY
from ...domain.games import presets
from ...domain.games.punto_banco.rules import PuntoBancoRules
from ...domain.refusal import BadInput, NotFound
from .archives import Files
from .entries import rows_note
from .files import sheets
from .header_row import find_headers
from .options import AuditOptions
from .profiles.history import History
from .profiles.loading import with_profile
from .profiles.profile import Profile
from .profiles.reading import read_history
from .readings import read_entries

_DEFAULTS = AuditOptions()


def audit_log(data: bytes, name: str, options: AuditOptions = _DEFAULTS) -> dict[str, Any]:
    """The findings, with how the file was read, as JSON would hold them."""
    return audit_files([(name, data)], options)


def audit_files(
    files: Sequence[tuple[str, bytes]], options: AuditOptions = _DEFAULTS
) -> dict[str, Any]:
    """As ``audit_log``, for the names and contents of several files or zips of one history."""
    options, unpacked = with_profile(options), Files(files)
    rules = _rules(options)
    if history := read_history(unpacked, options):
        return _audit_history(history, unpacked.names, rules)
    [(name, data)] = unpacked
    return _named(options.profile) | _audit_sheet(data, name, options, rules)


def _audit_history(history: History, names: list[str], rules: PuntoBancoRules) -> dict[str, Any]:
    verdict = checker.check(history.entries(), rules)
    order = {name: at for at, name in enumerate(names)}
    verdict.findings.sort(key=lambda each: (not each.row, order.get(each.file, 0), each.row or 0))
    return {
        **_named(history.profile),
        "coups": verdict.coups,
        "totals_only": verdict.totals_only,
        "wagers": verdict.wagers,
        "shoes": verdict.shoes,
        "preset": rules.preset,
        "decks": rules.decks,
        "format": "a history of records" + (f" in {len(names):,} files" if names[1:] else ""),
        "columns": {},
        "ignored_columns": [],
        "notes": history.notes(),
        "passed_over": history.passed_over(),
        **verdict.report(),
    }


def _named(profile: Profile | None) -> dict[str, Any]:
    return {"profile": profile.name, "unconfirmed": list(profile.unconfirmed)} if profile else {}


def _audit_sheet(
    data: bytes, name: str, options: AuditOptions, rules: PuntoBancoRules
) -> dict[str, Any]:
    found = find_headers(sheets(data, name, options), options.columns)
    entries = read_entries(found, options, rules)
    verdict = checker.check(entries, rules)
    entries.report_unread(verdict.coverage)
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
    return explain_in_files([(name, data)], "", row, options)


def explain_in_files(
    files: Sequence[tuple[str, bytes]], file: str, row: int, options: AuditOptions = _DEFAULTS
) -> dict[str, Any]:
    """As ``explain_row``. Among several files, ``file`` is the one that a finding names."""
    options, unpacked = with_profile(options), Files(files)
    rules = _rules(options)
    entries: Iterable[Entry]
    if history := read_history(unpacked, options):
        if unpacked.names[1:] and file not in unpacked.names:
            example = f"{unpacked.names[0]}:{row}"
            raise NotFound("no_such_row", f"name one of the files with the row, as in {example}")
        entries = history.round_entries(file if unpacked.names[1:] else "", row)
    else:
        [(name, data)] = unpacked
        found = find_headers(sheets(data, name, options), options.columns)
        entries = read_entries(found, options, rules)
    steps, findings = checker.explain(entries, rules, row)
    return {"row": row, "steps": steps, "findings": [finding.as_json() for finding in findings]}


def _rules(options: AuditOptions) -> PuntoBancoRules:
    overrides = dict(options.rules) | ({} if options.decks is None else {"decks": options.decks})
    preset = presets.preset("punto_banco", options.preset)
    return cast(PuntoBancoRules, presets.override(preset, overrides, RULES_MONEY))
