"""Compliance's review queue and cases, whose commands come from the models."""

from collections.abc import Iterable, Mapping
from typing import Any

import click

from ...application.casework.alert_details import alert_details
from ...application.casework.case_money import MoneyPeriod, case_money
from ...application.casework.case_views import CaseFilters, case_file, list_cases
from ...application.casework.review_views import alert_review, review_history, review_queue
from ...application.replies.casework import AlertStake
from .casework_group import casework_group, open_casework
from .options import format_option, given, request_options, token_option, venue_option
from .printing import print_view, print_views

review = casework_group("review", "Compliance's queue of alerts: dismiss them, or restore them.")
case = casework_group("case", "Compliance's cases: open, work on and decide them.")


def _columns(rows: Iterable[Mapping[str, Any]], *names: str) -> list[dict[str, Any]]:
    return [{name: row[name] for name in names} for row in rows]


def _print_list(rows: Iterable[Mapping[str, Any]], form: str, nothing: str, *shown: str) -> None:
    print_views(_columns(rows, *shown) if form == "table" else rows, form, nothing)


_STEP = ("time", "officer", "step", "alert", "case", "reason")


@review.command("queue")
@venue_option
@token_option
@format_option("table", "json", "jsonl")
def show_queue(form: str) -> None:
    """List the patterns that wait for a review, each by its latest alert."""
    shown = ("alert", "state", "first_day", "days_waiting", "explanation")
    _print_list(review_queue(open_casework()), form, "No alert waits.", *shown)


@review.command("show")
@click.argument("alert")
@venue_option
@token_option
@format_option("text", "json")
def show_review(alert: str, form: str) -> None:
    """Show an alert, with the reviews of its pattern."""
    found = alert_review(open_casework(), alert)
    brief = {"history": _columns(found["history"], *_STEP)} if form == "text" else {}
    print_view({**found, **brief}, form)


@review.command("details")
@click.argument("alert")
@venue_option
@token_option
@format_option("text", "json")
def show_details(alert: str, form: str) -> None:
    """Show an alert with all its coups, stakes and transfers."""
    found: Mapping[str, Any] = alert_details(open_casework(), alert)
    if form == "text":
        no_stake = dict.fromkeys(AlertStake.__annotations__)
        rows = [
            {"coup": coup["coup"], "time": coup["time"], "banker": coup["banker"], **stake}
            for coup in found["coups"]
            for stake in coup["stakes"] or [no_stake]
        ]
        found = {**found, "coups": rows}
    print_view(found, form)


@review.command("history")
@venue_option
@token_option
@format_option("table", "json", "jsonl")
def show_history(form: str) -> None:
    """List every review."""
    _print_list(review_history(open_casework()), form, "No alert has been reviewed.", *_STEP)


@case.command("list", params=request_options(CaseFilters))
@venue_option
@token_option
@format_option("table", "json", "jsonl")
def show_cases(form: str, **filters: Any) -> None:
    """List the cases."""
    shown = ("case", "status", "owner", "due", "overdue", "people", "outcome", "note")
    _print_list(list_cases(open_casework(), **given(filters)), form, "No case matches.", *shown)


@case.command("show")
@click.argument("name", metavar="CASE")
@venue_option
@token_option
@format_option("text", "json")
def show_case(name: str, form: str) -> None:
    """Show a case, with what it holds, its decision and its notes."""
    file = case_file(open_casework(), name)
    steps = [one | {"text": "(erased)"} if one["erased"] else one for one in file["history"]]
    brief = {
        "alert_details": _columns(file["alert_details"], "alert", "explanation"),
        "history": _columns(steps, "time", "officer", "what", "text"),
    }
    print_view({**file, **brief} if form == "text" else file, form)


@case.command("money", params=request_options(MoneyPeriod))
@click.argument("name", metavar="CASE")
@venue_option
@token_option
@format_option("text", "json")
def show_money(name: str, form: str, **period: Any) -> None:
    """Show how the money of a case's people came in, what was risked, and how it left."""
    money: Mapping[str, Any] = case_money(open_casework(), name, **given(period))
    if form == "text":
        totals = (
            "case",
            "first_day",
            "last_day",
            "total_in",
            "play",
            "risked_percent",
            "total_out",
        )
        parts = {"money_in": "in", "money_out": "out", "other": "other"}
        lines = [
            {"person": one["person"], "way": way, "what": line["label"], "amount": line["amount"]}
            for one in money["people"]
            for part, way in parts.items()
            for line in one[part]
        ]
        money = {**_columns([money], *totals)[0], "lines": lines, "by_day": money["play_by_day"]}
    print_view(money, form)
