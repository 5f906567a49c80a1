"""Mistakes that an operator can make while the services run, each followed by its remedy."""

from functools import partial

from .drills import await_followers, codes, record_loss, verified
from .faults import Held, strike
from .floor import Floor
from .hosts import Host, reply_of
from .journal import Entry
from .postgres import SQL
from .venue import Venue
from .waiting import require, until


def _cash(floor: Floor, name: str, customer: str, amount: str) -> Entry:
    """A deposit or withdrawal, entered in the journal and not yet sent."""
    fields = {"customer": customer, "amount": amount, "tender": "cash", "reference": "SIM"}
    return floor.office.write(floor.cashier, name, fields)


def _accept(entry: Entry, host: Host) -> None:
    def answered() -> bool:
        entry.hear(entry.send(host))
        return bool(entry.replies)

    until(f"{host.name} to answer {entry.name}", answered, 0.1)
    require(entry.accepted, f"{host.name} would accept {entry.name}: {entry.answer}")


def _refuse(entry: Entry, host: Host, code: str) -> None:
    reply = reply_of(entry.send(host))
    said = f"{host.name} would refuse {entry.name} with {code}: {reply}"
    require(reply and reply.body.get("code") == code, said)


def load_dump(floor: Floor, venue: Venue) -> None:
    """Load an older dump while PostgreSQL and both services run, then draw on a lost deposit."""
    journal = venue.journal
    open_coup = floor.leave_a_stake("T1")
    venue.pair.dump()
    entries, looks, recent = len(journal.entries), len(journal.looks), floor.recent
    floor.play_round()
    for host in venue.hosts:
        _accept(_cash(floor, "account.deposit", "C1", "9000000"), host)
    await_followers(floor)
    venue.pair.load_dump()

    # More than C1 holds in the dump, and less than either service last saw.
    overdraft = _cash(floor, "account.withdraw", "C1", "9000000")
    journal.entries.remove(overdraft)
    journal.forfeit(entries, looks)
    floor.recent = recent
    for host in venue.hosts * 2:
        _refuse(overdraft, host, "history_lost")
    record_loss(floor, venue, open_coup)
    journal.entries.append(overdraft)
    require(not floor.office.deliver(overdraft).accepted, "lost deposits could not be withdrawn")
    floor.play_round()


def insert_bad_row(floor: Floor, venue: Venue) -> None:
    """Copy C1's last deposit to the end of the log by hand, then quarantine the copy."""
    office, first = floor.office, venue.hosts[0]
    replay, report = f"coups/{floor.recent[0]}", "reports/trial-balance?limit=1000"
    balances = office.get(floor.supervisor, report)["items"]
    cards = office.get(floor.supervisor, replay)
    with venue.pair.primary.connect() as connection, connection.transaction():
        connection.execute(SQL["lock_gate"])
        [(row,)] = connection.execute(SQL["copy_deposit"], ("account:C1",))
    venue.journal.bad_rows.append(row)

    blocked = _cash(floor, "account.deposit", "C1", "1")
    for host in venue.hosts:
        _refuse(blocked, host, "bad_tag")
        same = office.get(floor.supervisor, report, host)["items"] == balances
        require(same, "a report would cover what came before the row")
        same = office.get(floor.supervisor, replay, host) == cards
        require(same, "an earlier coup would still be replayed")
    for host in venue.hosts:
        _accept(_cash(floor, "account.deposit", "C2", "1"), host)
    require("bad_tag" in codes(verified(first, status=1)["findings"]), "verify would find the row")

    floor.administer("venue.quarantine", event=row, reason="Simulated insert by hand")
    _accept(blocked, venue.hosts[1])
    floor.play_round()
    await_followers(floor)


def freeze_service(floor: Floor, venue: Venue) -> None:
    """SIGSTOP a service that holds the gate: `account.open` has appended, and not committed."""
    frozen, other = floor.office.chance.sample(venue.hosts, 2)
    opening = floor.office.write(
        floor.cashier, "account.open", {"full_name": "Simulated latecomer"}
    )

    def freeze(held: Held) -> None:
        frozen.freeze()
        held.let_go()
        holds_gate = partial(venue.pair.primary.ask, "idle_with_gate", held.caught.pid)
        until("the frozen service to be left holding the gate", holds_gate)
        _accept(_cash(floor, "account.deposit", "C1", "1"), other)
        require(not held.is_stored, "the frozen service's events would be rolled back")
        _accept(opening, other)
        frozen.thaw()

    strike(venue, frozen, "before", freeze, opening)
    require(len(opening.replies) == 2, "the thawed service would answer its client")
    floor.play_round()


def set_clock_ahead(floor: Floor, venue: Venue) -> None:
    """A running service's clock is 13 hours ahead for a round of play, and is then put right."""
    host, switch = floor.office.chance.choice(venue.hosts), venue.folder / "clock-is-ahead"
    host.stop()
    host.serve(clock_switch=switch)
    host.await_ready()
    _accept(_cash(floor, "account.deposit", "C1", "1"), host)

    switch.touch()
    deposit = _cash(floor, "account.deposit", "C1", "1")
    _refuse(deposit, host, "clock_ahead")
    floor.play_round()
    _refuse(deposit, host, "clock_ahead")
    switch.unlink()

    _accept(deposit, host)
    require(not venue.pair.primary.ask("sealed_ahead"), "no checkpoint would have the future time")
    floor.play_round()
