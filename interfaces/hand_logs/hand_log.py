"""Auditing a hand log from its bytes. Nothing is stored, and every refusal is a ``BadInput``."""

from collections.abc import Sequence
from typing import Any, cast

from ...application.hand_logs import checker
from ...application.hand_logs.wagers import RULES_MONEY
from ...domain.games import presets
from ...domain.games.punto_banco.rules import PuntoBancoRules
from ...domain.refusal import NotFound
from .archives import Files
from .options import AuditOptions
from .pay_tables import pay_table_notes
from .profiles.loading import with_profile
from .profiles.reading import read_history
from .sheet_log import SheetLog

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
    history = read_history(unpacked, options, rules)
    log = history or SheetLog(unpacked, options, rules)
    verdict = checker.check(log.entries(), rules)
    reading = log.reading(verdict)
    reading["notes"][:0] = pay_table_notes(verdict.other_pay_tables, rules.preset, options)
    if unpacked.names[1:]:
        reading["format"] += f", in {len(unpacked.names):,} files"
    order = {name: at for at, name in enumerate(unpacked.names)}
    verdict.findings.sort(key=lambda each: (not each.row, order.get(each.file, 0), each.row or 0))
    profile = history.profile if history else options.profile
    return {
        **({"profile": profile.name, "unconfirmed": list(profile.unconfirmed)} if profile else {}),
        "coups": verdict.coups,
        "totals_only": verdict.totals_only,
        "wagers": verdict.wagers,
        "shoes": verdict.shoes,
        "preset": rules.preset,
        "decks": rules.decks,
        **reading,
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
    if unpacked.names[1:] and file not in unpacked.names:
        example = f"{unpacked.names[0]}:{row}"
        raise NotFound("no_such_row", f"name one of the files with the row, as in {example}")
    log = read_history(unpacked, options, rules) or SheetLog(unpacked, options, rules)
    entries = log.round_entries(file if unpacked.names[1:] else "", row)
    steps, findings = checker.explain(entries, rules, row)
    return {"row": row, "steps": steps, "findings": [finding.as_json() for finding in findings]}


def _rules(options: AuditOptions) -> PuntoBancoRules:
    overrides = dict(options.rules) | ({} if options.decks is None else {"decks": options.decks})
    preset = presets.preset("punto_banco", options.preset)
    return cast(PuntoBancoRules, presets.override(preset, overrides, RULES_MONEY))
