"""`verify` finds a decision that two officers did not reach, and erasure takes a case's notes."""

import pytest

from croupier.application import Refusal
from croupier.application import commands as c
from croupier.application.casework import decision_commands as d
from croupier.application.casework.case_commands import OpenCase
from croupier.application.casework.case_views import case_file
from croupier.domain.casework.cases import Case, DecisionConfirmed
from support.cases import second_officer
from support.casework import erasable_customer, officer_of
from support.house import House


@pytest.fixture
def house(database_url, home):
    with House(database_url, home, retention_years=0) as house:
        yield house


@pytest.fixture
def author(house):
    """Has decided K1, which is about C1."""
    author = officer_of(house)
    author.do(OpenCase(people=[erasable_customer(house)], note="A note"))
    author.do(d.DecideCase(case="K1", outcome="no_report", reason="The reasons"))
    return author


@pytest.mark.parametrize(
    ("is_author", "provider_needed", "code"),
    [(True, False, "own_decision"), (False, True, "provider_sign_in_missing")],
)
def test_verify_finds_an_improper_confirmation(house, author, is_author, provider_needed, code):
    name = author.name if is_author else second_officer(house).name
    event = DecisionConfirmed(
        outcome="no_report", via_provider=False, provider_needed=provider_needed
    )
    author.log.write(name, lambda work: work.record(work.load(Case, "K1"), event))

    assert [finding["code"] for finding in author.verify()["findings"]] == [code]


def test_erasure_waits_for_the_decision_and_then_takes_the_notes(house, author):
    erase = c.Erase(customer="C1")
    with pytest.raises(Refusal, match="case_open"):
        house.compliance.do(erase)
    second_officer(house).do(d.ConfirmDecision(case="K1"))

    house.compliance.do(erase)

    file = case_file(author, "K1")
    assert (file["note"], file["decision"]["reason"], file["outcome"]) == (None, None, "no_report")
    assert [step["erased"] for step in file["history"]] == [True, False, True, False]
    assert author.verify()["ok"]
