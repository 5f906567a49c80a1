"""Mistakes that an operator can make while the services run, each followed by its remedy."""

import secrets
from functools import partial

from .drills import await_followers, codes, record_loss, restart, verified
from .faults import Held, strike
from .floor import Floor
from .hosts import Host, reply_of
from .journal import Entry
from .postgres import SQL
from .tables import BORN
from .venue import Venue
from .waiting import require, until


def cash(floor: Floor, name: str, customer: str, amount: str) -> Entry:
    """A deposit or withdrawal, entered in the journal and not yet sent."""
    fields = {"customer": customer, "amount": amount, "tender": "cash", "reference": "SIM"}
    return floor.office.write(floor.cashier, name, fields)


def accept(entry: Entry, host: Host) -> None:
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
        accept(cash(floor, "account.deposit", "C1", "9000000"), host)
    await_followers(floor)
    venue.pair.load_dump()

    # More than C1 holds in the dump, and less than either service last saw.
    overdraft = cash(floor, "account.withdraw", "C1", "9000000")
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

    blocked = cash(floor, "account.deposit", "C1", "1")
    for host in venue.hosts:
        _refuse(blocked, host, "bad_tag")
        same = office.get(floor.supervisor, report, host)["items"] == balances
        require(same, "a report would cover what came before the row")
        same = office.get(floor.supervisor, replay, host) == cards
        require(same, "an earlier coup would still be replayed")
    for host in venue.hosts:
        accept(cash(floor, "account.deposit", "C2", "1"), host)
    require("bad_tag" in codes(verified(first, status=1)["findings"]), "verify would find the row")

    asked = floor.administer("venue.quarantine", event=row, reason="Simulated insert by hand")
    office.do(floor.compliance, "correction.approve", correction=asked["correction"])
    accept(blocked, venue.hosts[1])
    floor.play_round()
    await_followers(floor)


def freeze_service(floor: Floor, venue: Venue) -> None:
    """SIGSTOP a service that holds the gate: `account.open` has appended, and not committed."""
    frozen, other = floor.office.chance.sample(venue.hosts, 2)
    # A connection that an earlier fault broke would use up the writer's one retry.
    accept(cash(floor, "account.deposit", "C1", "1"), frozen)
    person = {"full_name": "Simulated latecomer", "birth_date": BORN}
    opening = floor.office.write(floor.cashier, "account.open", person)

    def freeze(held: Held) -> None:
        frozen.freeze()
        held.let_go()
        holds_gate = partial(venue.pair.primary.ask, "idle_with_gate", held.caught.pid)
        until("the frozen service to be left holding the gate", holds_gate)
        accept(cash(floor, "account.deposit", "C1", "1"), other)
        require(not held.is_stored, "the frozen service's events would be rolled back")
        accept(opening, other)
        frozen.thaw()

    strike(venue, frozen, "before", freeze, opening)
    require(len(opening.replies) == 2, "the thawed service would answer its client")
    floor.play_round()


def set_clock_ahead(floor: Floor, venue: Venue) -> None:
    """A running service's clock is 13 hours ahead for a round of play, and is then put right."""
    host = floor.office.chance.choice(venue.hosts)
    accept(cash(floor, "account.deposit", "C1", "1"), host)

    host.clock_switch.touch()
    deposit = cash(floor, "account.deposit", "C1", "1")
    _refuse(deposit, host, "clock_ahead")
    floor.play_round()
    _refuse(deposit, host, "clock_ahead")
    host.clock_switch.unlink()

    accept(deposit, host)
    require(not venue.pair.primary.ask("sealed_ahead"), "no checkpoint would have the future time")
    floor.play_round()


def rotate_on_both_hosts(floor: Floor, venue: Venue) -> None:
    """Each host rotates the tag key at once, in its own home. Only one new key may come of it."""
    before = len(venue.hosts[0].key_files("tag"))
    rotations = {host: host.launch("keys", "rotate", "tag") for host in venue.hosts}
    done = [host for host, rotation in rotations.items() if rotation.wait() == 0]
    require(len(done) == 1, f"one rotation would succeed, not {len(done)}")
    [refused] = [host for host in venue.hosts if host not in done]
    require(len(refused.key_files("tag")) == before, "the refused host would keep no new key")
    floor.play_round()

    venue.copy_keys(done[0].home, refused.home)
    for host in venue.hosts:
        restart(host)
        accept(cash(floor, "account.deposit", "C1", "1"), host)
    floor.play_round()


def use_wrong_shoe_key(floor: Floor, venue: Venue) -> None:
    """One host starts with a shoe key that is well formed but not the venue's, until put right."""
    office = floor.office
    host = office.chance.choice(venue.hosts)
    file = host.key_files("shoe")[-1]
    right = file.read_text()
    host.stop()
    file.write_text(secrets.token_hex(32) + "\n")
    host.serve()
    until(f"{host.name} to listen", lambda: reply_of(host.send("/healthz")), 0.05)
    floor.play_round()

    # This is refused if the last coup happened to end the shoe. Either way a shuffle is due.
    retire = {"table": "T1", "reason": "Simulated change of shoe"}
    office.deliver(office.write(floor.supervisor, "shoe.retire", retire))
    shuffle = office.write(floor.supervisor, "shoe.shuffle", {"table": "T1"})
    _refuse(shuffle, host, "key_wrong")
    file.write_text(right)
    accept(shuffle, host)
    floor.play_round()
