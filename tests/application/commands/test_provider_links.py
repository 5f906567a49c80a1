"""One identity at the identity provider is one member of staff."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from croupier.application import BadToken, Refusal
from croupier.application import commands as c
from croupier.domain.venue import provider_links
from support.identity import ISSUER, link, via_provider


def requested(house, session):
    asked = c.RequestAdjustment(customer=house.customer(), amount="5.00", reason="Simulated")
    return c.Approve(correction=session.do(asked)["correction"])


def test_with_the_control_on_only_a_sign_in_at_the_provider_approves(house):
    # It is turned on with nobody linked. Linking needs no approval, so there is a way on.
    house.compliance.do(c.SetControls(controls={"provider_approvals": True}))
    approval = requested(house, house.supervisor)
    with pytest.raises(Refusal, match="provider_sign_in_needed"):
        house.compliance.do(approval)

    assert via_provider(house, house.compliance).do(approval)["status"] == "approved"
    assert house.casino.verify()["ok"]


def test_an_administrator_signs_in_as_themselves_before_linking_anyone_else(house):
    link(house, house.administrator, "own")
    with pytest.raises(Refusal, match="link_yourself_first"):
        link(house, house.compliance, "other")

    house.casino.sign_in_from_provider(ISSUER, "own")

    with pytest.raises(Refusal, match="identity_taken"):
        link(house, house.compliance, "own")
    link(house, house.compliance, "other")
    with pytest.raises(Refusal, match="already_linked"):
        link(house, house.compliance, "third")


def test_whoever_asked_cannot_have_their_identity_moved_and_approve(house):
    asker = via_provider(house, house.supervisor)
    approval, subject = requested(house, asker), f"id-of-{asker.name}"
    house.administrator.do(c.UnlinkIdentity(staff=asker.name))

    with pytest.raises(Refusal, match="identity_taken"):
        link(house, house.compliance, subject)
    link(house, asker, subject)
    with pytest.raises(Refusal, match="own_request"):
        house.casino.sign_in_from_provider(ISSUER, subject).do(approval)


def test_a_link_made_in_error_is_undone_and_the_identity_goes_to_its_owner(house):
    via_provider(house, house.administrator)
    link(house, house.dealer, "meant-for-the-cashier")
    unlink = c.UnlinkIdentity(staff=house.dealer.name)

    assert house.administrator.do(unlink)["link"] == "none"
    with pytest.raises(Refusal, match="not_linked"):
        house.administrator.do(unlink)
    link(house, house.cashier, "meant-for-the-cashier")

    signed_in = house.casino.sign_in_from_provider(ISSUER, "meant-for-the-cashier")
    assert signed_in.name == house.cashier.name
    assert house.casino.verify()["ok"]


def test_unlinking_ends_a_sign_in_and_linking_again_does_not_revive_it(house):
    auditor = via_provider(house, house.auditor)
    house.administrator.do(c.UnlinkIdentity(staff=auditor.name))
    assert via_provider(house, house.auditor).venue()

    with pytest.raises(BadToken):
        auditor.venue()


def test_the_same_subject_at_another_issuer_is_somebody_else(house):
    via_provider(house, house.administrator)

    with pytest.raises(BadToken, match="not_linked"):
        house.casino.sign_in_from_provider("https://other.invalid", "id-of-S1")


def test_no_subject_is_stored_and_a_link_outlives_a_rotation_of_the_keys(house):
    link(house, house.administrator, "simulated@example.invalid")
    house.context.keys.rotate("tag")

    stored = house.sql("SELECT e::text || encode(state, 'escape') FROM events AS e")
    assert "example.invalid" not in str(stored + house.sql("SELECT content FROM texts"))
    with house.reopen() as casino:
        assert casino.link_of(ISSUER, "simulated@example.invalid")["staff"] == "S1"


@pytest.mark.parametrize(
    "pairs", [[("S2", "one"), ("S3", "one")], [("S2", "one"), ("S2", "two")]], ids=str
)
def test_of_two_links_that_race_in_two_processes_one_is_refused(house, monkeypatch, pairs):
    via_provider(house, house.administrator)
    barrier, decide, waiting = Barrier(2, timeout=30), provider_links.link, [1, 2]

    def decide_together(*streams):
        if waiting and waiting.pop():
            barrier.wait()
        return decide(*streams)

    def send(pair):
        with house.reopen() as casino:
            command = c.LinkIdentity(staff=pair[0], subject=pair[1], issuer=ISSUER)
            try:
                return casino.sign_in(house.tokens["administrator"]).do(command)["link"]
            except Refusal:
                return "refused"

    monkeypatch.setattr(provider_links, "link", decide_together)
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(send, pairs)) == ["refused", "unconfirmed"]


def test_verify_finds_an_identity_that_was_given_to_a_second_person(house, monkeypatch):
    via_provider(house, house.administrator)
    monkeypatch.setattr(
        provider_links,
        "link",
        lambda person, link, identity: provider_links.IdentityLinked(identity_hash=identity.name),
    )
    link(house, house.compliance, "id-of-S1")

    assert "one identity must be one member of staff" in str(house.casino.verify())
