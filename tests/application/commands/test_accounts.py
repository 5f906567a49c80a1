"""Identities: one account a person, searchable, and erasable without harm to the log."""

import pytest

from croupier.application import DamagedLog, Refusal
from croupier.application import commands as c
from support.house import House


@pytest.fixture(scope="module")
def house(new_database, tmp_path_factory):
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        yield house


def register(house, **identity):
    return house.customer(deposit=None, **identity)


def found(house, query):
    return [customer for customer, _ in house.context.texts.search(query)]


@pytest.mark.parametrize("field", ["patron_number", "document"])
def test_a_number_or_document_opens_one_account_however_it_is_written(house, field):
    first = register(house, **{field: "AB 123-456"})
    with pytest.raises(Refusal, match=f"duplicate_customer: account {first} has the same"):
        register(house, **{field: "ab123456"})
    assert register(house) == f"C{int(first[1:]) + 1}"


def test_twins_that_wait_together_make_one_account(house):
    opening = c.OpenAccount(full_name="Simulated twin", patron_number="queued")
    with house.casino.writer._changed:
        futures = [house.cashier.submit(opening) for _ in range(3)]
    assert [type(future.exception(20)) for future in futures] == [type(None), Refusal, Refusal]


def test_a_dash_for_no_document_makes_no_twins(house):
    assert register(house, document="-") != register(house, document="--")


def test_a_number_keyed_in_error_is_free_once_amended(house):
    mistaken = register(house, patron_number="5501")
    house.cashier.do(
        c.AmendIdentity(customer=mistaken, full_name="Simulated", patron_number="5502")
    )
    owner = register(house, patron_number="5501")

    assert (found(house, "5501"), found(house, "5502")) == ([owner], [mistaken])
    with pytest.raises(Refusal, match="duplicate_customer"):
        register(house, patron_number="5502")


def test_search_ignores_case_accents_order_and_punctuation(house):
    customer = register(
        house,
        full_name="Simulée Zoë O'Test",
        birth_date="1970-02-03",
        address="1 rue d'Essai; DROP TABLE texts",
        document="FR-77.88",
    )
    for query in ("zoe", "OTEST simulee", "1970-02-03", "fr7788", "drop table", customer.lower()):
        assert customer in found(house, query), query
    for query in ("zoe nobody", "%", "_"):
        assert found(house, query) == [], query


def test_an_erased_identity_is_gone_and_the_account_still_loads(house):
    customer = house.customer(full_name="Simulated Erasmus")
    house.sql("DELETE FROM texts WHERE subject = %s", (customer,))
    assert found(house, "Erasmus") == []
    assert house.casino.account(customer)["balance"] == "10000.00"


def test_an_altered_identity_is_noticed(house):
    customer = register(house)
    house.sql("UPDATE texts SET content = '{}' WHERE subject = %s", (customer,))
    with pytest.raises(DamagedLog, match="text_altered"):
        list(house.context.texts.identities([customer]))
    house.sql("DELETE FROM texts WHERE subject = %s", (customer,))
