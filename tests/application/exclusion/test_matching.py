"""Which names and documents are taken for one person's."""

from datetime import date

import pytest

from croupier.application.exclusion.matching import People, Person, names_alike
from croupier.domain.accounts.age import anniversary


@pytest.mark.parametrize(
    "name",
    [
        "ZOE O'SIMULE-TESTOV",
        "Osimule Testov, Zoe",
        "Zoë OSimuléTestov",
        "Zoe Osimule Tetsov",
        "Zoe Osimle Testow",
        "Zoe Testov",
        "Зое Тестов",
    ],
)
def test_a_name_matches_whatever_its_case_accents_order_and_slips(name):
    assert names_alike(name, "Zoë O’Simulé Testov") and names_alike("Zoë O’Simulé Testov", name)


@pytest.mark.parametrize(
    ("one", "other"),
    [("Zoe Testov", "Ann Testov"), ("Testov", "Zoe Testov"), ("Guest 12", "Guest 13"), ("?", "!")],
)
def test_other_names_do_not_match(one, other):
    assert not names_alike(one, other)


def test_a_bare_number_matches_a_document_and_a_name_needs_its_birth_date():
    listed = People([Person("X1", "", ("Zoe Testov",), "1970-02-03", "AB123456")], by_name=True)

    def grounds(*details):
        return [why for _, why in listed.like(Person("C1", "", *details))]

    assert grounds(("Other",), "", "passport FR ab-123 456") == ["document"]
    assert grounds(("Other",), "", "CD123456") == []
    assert grounds(("Zoe Testov",), "1970-03-02") == ["name_and_birth_date"]
    assert grounds(("Zoe Testov",), "1971-02-03") == []


def test_a_birthday_on_29_february_falls_on_1_march_in_other_years():
    assert anniversary(date(2008, 2, 29), 18) == date(2026, 3, 1)
    assert anniversary(date(2008, 2, 29), 20) == date(2028, 2, 29)
