"""Erasure, verification, keys, roles and restores, as they concern the casework log."""

import shutil

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from croupier.application import Denied, Refusal, Unavailable, venues
from croupier.application import commands as c
from croupier.application.casework.upkeep import ExplainLoss, FinishErasures
from croupier.domain.accounts.account import Account
from croupier.domain.casework.cases import Case, DecisionConfirmed
from support.casework import Jot, erasable_customer, officer_of, tamper
from support.cli import croupier
from support.house import House


@pytest.fixture
def house(database_url, home):
    with House(database_url, home, retention_years=0) as house:
        yield house


def codes(result):
    return {finding["code"] for finding in result["findings"]}


def test_erasure_waits_unrecorded_for_an_open_case_and_then_deletes_its_notes(house):
    officer, customer = officer_of(house), erasable_customer(house)
    case, other = officer.do(Jot(people=[customer])), officer.do(Jot(people=["C99"]))
    head = house.context.store.recorder.head()

    with pytest.raises(Refusal, match=r"case_open.*M1"):
        house.compliance.do(c.Erase(customer=customer), "k")
    assert house.context.store.recorder.head() == head

    last = officer.do(Jot(matter="M1", people=[customer], is_open=False))
    house.compliance.submit(c.Erase(customer=customer), "k").result()

    assert list(officer.notes(one["note"] for one in (case, last, other))) == [other["note"]]
    assert officer.verify()["ok"] and house.casino.verify()["ok"]


def test_every_other_refusal_of_an_erasure_comes_before_the_case(house):
    customer = house.customer()
    officer_of(house).do(Jot(people=[customer]))

    with pytest.raises(Refusal, match="account_not_closed"):
        house.compliance.do(c.Erase(customer=customer))
    with pytest.raises(Denied):
        house.administrator.do(c.Erase(customer=customer))


def test_notes_that_outlive_an_erasure_are_found_and_deleted(house):
    officer, customer = officer_of(house), erasable_customer(house)
    house.compliance.do(c.Erase(customer=customer))
    officer.do(Jot(people=[customer], is_open=False))

    assert codes(officer.verify()) == {"erasure_unfinished"}
    assert officer.do(FinishErasures()) == {"erased": 1}
    assert officer.verify()["ok"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "code"),
    [
        ("UPDATE events SET state = state || ' ' WHERE notification_id = 1", "bad_tag"),
        ("DELETE FROM events WHERE notification_id = 1", "chain_broken"),
        ("DELETE FROM events WHERE notification_id <= 2", "missing_event"),
        ("DELETE FROM events WHERE notification_id > 2", "history_lost"),
        ("UPDATE texts SET content = 'Another'", "text_altered"),
        ("DELETE FROM texts", "text_missing"),
        ("INSERT INTO texts VALUES (9, 'x', '', 'note', 'M1', 'Planted')", "text_unknown"),
        ("DROP TRIGGER append_only ON events", "wrong_schema"),
    ],
)
def test_tampering_fails_the_casework_check_and_not_the_venues(house, statement, code):
    officer = officer_of(house)
    officer.do(Jot())
    assert officer.verify()["findings"] == []

    tamper(house, statement)

    assert code in codes(officer.verify())
    assert code != "bad_tag" or house.casino.verify()["ok"]


def test_a_restore_that_loses_events_is_reported_until_it_is_explained(house):
    officer_of(house).do(Jot())
    kept = officer_of(house).verify()["checkpoint"]
    tamper(house, "DELETE FROM events WHERE notification_id > 2; DELETE FROM texts")

    officer = officer_of(house)
    assert codes(officer.verify()) == {"history_lost"}
    assert officer.do(ExplainLoss(reason="Restored")) == {"checkpoints": [kept]}
    assert officer.verify()["ok"] and len(officer.verify()["notes"]) == 1
    assert codes(officer.verify([kept])) == {"history_lost"}


def test_the_log_outlasts_a_new_key_and_a_rebuild(house):
    first, environment = officer_of(house).do(Jot(), "k"), house.environment("compliance")

    assert "key 2" in croupier(environment, "casework", "rotate-key").err
    croupier(environment, "rebuild")

    assert "Nothing is wrong" in croupier(environment, "casework", "verify").out
    assert "sign_in" in croupier(environment, "casework", "access", "--format", "jsonl").out
    croupier(house.environment("administrator"), "casework", "verify", expect=2)
    with house.reopen() as later:
        officer = later.casework(house.tokens["compliance"])
        assert officer.do(Jot(), "k") == first
        assert officer.log.store.recorder.tail()[0].key_id == 2


def test_a_venue_that_does_no_casework_erases_without_its_role_or_key(house):
    customer, login = erasable_customer(house), f"login_{house.context.charter.venue_id}"
    house.sql(f"CREATE ROLE {login} LOGIN PASSWORD 'simulated'")
    venues.admit(house.context.settings, "application", login)
    shutil.rmtree(house.context.casework.folder)

    url = make_conninfo(house.database_url, user=login, password="simulated")
    with house.reopen(database_url=url) as host:
        host.sign_in(house.tokens["compliance"]).do(c.Erase(customer=customer))

    assert house.context.aggregates.load(Account, customer).erased


def test_a_host_without_the_key_plays_but_neither_does_casework_nor_erases(house):
    customer = erasable_customer(house)
    house.casino.casework(house.tokens["compliance"])
    shutil.rmtree(house.context.casework.folder)

    with house.reopen() as host:
        session = host.sign_in(house.tokens["compliance"])
        with pytest.raises(Unavailable, match="key_missing"):
            host.casework(house.tokens["compliance"])
        with pytest.raises(Unavailable, match="key_missing"):
            session.do(c.Erase(customer=customer))
        with pytest.raises(Denied):
            host.casework(house.tokens["dealer"])
        assert host.verify()["ok"]


def test_only_the_casework_role_reads_the_log_and_it_cannot_change_it(house):
    settings, login = house.context.settings, f"login_{house.context.charter.venue_id}"
    house.sql(f"CREATE ROLE {login} LOGIN PASSWORD 'simulated'")
    url = make_conninfo(house.database_url, user=login, password="simulated")
    for role in ("auditor", "application"):
        venues.admit(settings, role, login)

    with psycopg.connect(url, autocommit=True) as connection, house.reopen(database_url=url) as own:
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            connection.execute("SELECT FROM casework_test.records")
        with pytest.raises(Unavailable, match=r"casework_forbidden.*--role casework"):
            own.casework(house.tokens["compliance"])

        venues.admit(settings, "casework", login)

        officer = own.casework(house.tokens["compliance"])
        officer.do(Jot())
        assert officer.verify()["ok"]
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            connection.execute("DELETE FROM casework_test.events")


def test_migrating_gives_an_older_venue_its_casework_log_and_key(house):
    house.sql("DROP SCHEMA casework_test CASCADE")
    shutil.rmtree(house.context.casework.folder)
    with pytest.raises(Unavailable, match="schema_behind"):
        officer_of(house)

    venues.migrate(house.context.settings)

    assert (house.context.casework.folder / "tag-1.key").exists()
    assert officer_of(house).verify()["ok"]


def test_a_confirmation_of_no_decision_fails_the_check(house):
    officer = officer_of(house)
    confirmed = DecisionConfirmed(outcome="report", via_provider=False, provider_needed=False)

    officer.log.write(officer.name, lambda work: work.record(Case(name="K1"), confirmed))

    assert codes(officer.verify()) == {"no_decision"}
