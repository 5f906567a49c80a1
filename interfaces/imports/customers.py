"""A spreadsheet of customers, sent as ``account.import``."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from ...application import Refusal, Session
from ...application.commands.imports import MAX_CUSTOMERS, ImportAccounts
from ...application.moving_in.customers import ImportedCustomer
from ...domain.money import Currency
from ..spreadsheets.cell_types import (
    A_NAME,
    amount,
    currency,
    full_name,
    identifier,
    text,
    yes_or_no,
)
from ..spreadsheets.dates import past_dates
from ..spreadsheets.list_kinds import BadCell, BadRow, Column, ListKind, ListOptions
from ..spreadsheets.sheet import check_limit
from .person_columns import end_dates
from .report_columns import CUSTOMER_COLUMNS, address_and_parts
from .reports import how_read, invalid, read_for

CUSTOMERS = ListKind(
    (
        *CUSTOMER_COLUMNS,
        Column(
            "patron_number",
            identifier,
            "patron no, patron id, customer number, customer no, customer id, player id, "
            "player number, member number, member no, member id, membership number, "
            "account number, account no, account id",
        ),
        Column(
            "balance",
            amount,
            "opening balance, closing balance, account balance, current balance, front money, "
            "saldo, solde",
        ),
        Column("debt", amount, "debts, owed, owes, owing, amount owed, opening debt"),
        Column("currency", currency, "ccy"),
        Column("excluded", yes_or_no, "exclusion, is excluded, banned, barred"),
        Column("self_excluded", yes_or_no, "self exclusion"),
        Column("exclusion_start", past_dates, "excluded since, excluded on, exclusion date"),
        Column("exclusion_end", end_dates, "excluded until, exclusion ends, exclusion end date"),
        Column("exclusion_reason", text, "reason for exclusion, ban reason"),
    ),
    needs=(A_NAME,),
    never_ignored=r"exclu|\bban(ned)?\b|barred|blacklist",
)


def import_customers(
    session: Session,
    data: bytes,
    control_total: str,
    options: ListOptions | None = None,
    *,
    dry_run: bool = False,
    key: str | None = None,
) -> dict[str, Any]:
    """Ask for the import of a CSV or xlsx file. Returns the command's reply, and how it was read.

    A file with bad rows or the wrong total gets a dry run, whatever ``dry_run`` says.
    """
    read = read_for(session, data, CUSTOMERS, options)
    check_limit(len(read.rows), MAX_CUSTOMERS, "customers")
    customers = []
    for number, row in read.rows.items():
        try:
            customers.append(_customer(number, row, session.context.money))
        except ValidationError as error:
            read.bad_rows.append(invalid(number, error))
        except BadCell as fault:
            read.bad_rows.append(BadRow(number, str(fault)))
    read.rows.clear()
    fields: dict[str, Any] = {"customers": customers, "control_total": control_total}
    if not dry_run and not read.bad_rows:
        try:
            return session.do(ImportAccounts(**fields), key) | how_read(read)
        except Refusal as refusal:
            if refusal.code not in ("bad_rows", "control_total_differs"):
                raise
    reply = session.do(ImportAccounts(**fields, dry_run=True))
    return reply | how_read(read, reply["bad_rows"])


def _customer(number: int, row: Mapping[str, Any], money: Currency) -> ImportedCustomer:
    balance, debt = row.get("balance", 0), row.get("debt", 0)
    if debt < 0:
        raise BadCell("its debt is below zero; write what is owed without a minus")
    if balance < 0 and debt:
        raise BadCell("it has both a debt and a balance below zero; give only the debt")
    return ImportedCustomer(
        row=number,
        full_name=full_name(row),
        birth_date=row.get("birth_date"),
        document=row.get("document"),
        patron_number=row.get("patron_number"),
        balance=money.plain(max(0, balance)),
        debt=money.plain(debt or max(0, -balance)),
        excluded=row.get("excluded") or row.get("self_excluded", False),
        exclusion_source="self" if row.get("self_excluded") else "house",
        exclusion_start=row.get("exclusion_start"),
        exclusion_end=row.get("exclusion_end"),
        exclusion_reason=row.get("exclusion_reason"),
        **address_and_parts(row),
    )
