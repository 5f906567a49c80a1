"""What the console accepts from an identity provider. A scripted one gives the wrong answers."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from authlib.oauth2.rfc7636 import create_s256_code_challenge

from croupier.application import BadInput
from croupier.application import commands as c
from croupier.infrastructure.identity_provider import provider_of
from croupier.infrastructure.settings import Settings
from support.console import field, signed_in
from support.house import House
from support.identity import SECRET, configure, link, new_key, scripted_provider, via_provider
from support.serving import serving


@pytest.fixture(scope="module")
def console(new_database, tmp_path_factory):
    with (
        scripted_provider() as provider,
        pytest.MonkeyPatch.context() as patch,
        House(new_database(), tmp_path_factory.mktemp("home")) as house,
    ):
        configure(patch, provider.issuer)
        via_provider(house, house.administrator, provider.issuer)
        with serving(house.reopen()) as served:
            served.provider, served.house = provider, house
            yield served


def come_back(console, client, query=None, **claims):
    there = client.get("/sign-in/provider", params={"next": "/reports?x=1"}).headers["location"]
    client.asked = asked = dict(parse_qsl(urlsplit(there).query))
    console.provider.claims = {"sub": "id-of-S1", "nonce": asked["nonce"], **claims}
    query = query or {"code": "simulated"}
    return client.get("/sign-in/callback", params={"state": asked["state"], **query})


def is_signed_in(client):
    return client.get("/reports").status_code == 200


def test_a_good_answer_signs_in_and_the_code_is_redeemed_with_its_verifier(console):
    client = console.client()

    assert come_back(console, client).headers["location"] == "/reports?x=1"
    assert is_signed_in(client)
    verifier = dict(parse_qsl(console.provider.asked))["code_verifier"]
    assert client.asked["code_challenge"] == create_s256_code_challenge(verifier)
    assert "croupier_attempt" not in client.cookies


@pytest.mark.parametrize(
    "claims",
    [
        *({"iss": "https://other.invalid"}, {"aud": "another-client"}, {"exp": 1_000_000}),
        *({"nonce": "another"}, {"nonce": None}, {"exp": None}, {"sub": None}, {"aud": None}),
    ],
    ids=str,
)
def test_an_id_token_with_a_wrong_or_missing_claim_is_refused(console, claims, caplog):
    client = console.client()
    answer = come_back(console, client, **claims)

    assert answer.status_code == 403 and "provider_answer_refused" in answer.text
    assert not is_signed_in(client)
    assert SECRET not in caplog.text + answer.text


def test_an_id_token_signed_by_another_key_is_refused(console, monkeypatch):
    monkeypatch.setattr(console.provider, "signing_key", new_key())

    assert "provider_answer_refused" in come_back(console, console.client()).text


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ({"code": "simulated", "state": "another é"}, "wrong_state"),
        ({"error": "access_denied"}, "provider_refused"),
    ],
)
def test_after_a_failure_the_wanted_page_is_still_remembered(console, query, code):
    answer = come_back(console, console.client(), query)

    assert code in answer.text and field(answer, "next") == "/reports?x=1"


def test_an_answer_is_good_only_in_the_browser_that_asked(console):
    answer = come_back(console, console.client())

    assert "no_attempt" in console.client().get(answer.request.url).text


def test_while_the_provider_is_down_a_token_still_signs_in(console, monkeypatch):
    monkeypatch.setattr(console.provider, "is_down", True)
    answer = come_back(console, console.client())

    assert answer.status_code == 503 and "provider_unavailable" in answer.text
    assert signed_in(console, console.house.tokens["auditor"])


def test_somebody_who_is_not_linked_is_shown_their_id_as_text(console):
    client = console.client()

    assert "&lt;b&gt;stranger" in come_back(console, client, sub="<b>stranger").text
    assert not is_signed_in(client)


def test_a_first_sign_in_is_confirmed_once_and_only_in_its_own_browser(console):
    house, client, other = console.house, console.client(), console.client()
    link(house, house.dealer, "newcomer", console.provider.issuer)
    page = come_back(console, client, sub="newcomer")
    form = {name: field(page, name) for name in ("csrf", "proof")}
    assert "Simulated dealer" in page.text and not is_signed_in(client)

    others = form | {"csrf": field(other.get("/sign-in"), "csrf")}
    assert other.post("/sign-in/confirm", data=others).status_code == 403
    assert client.post("/sign-in/confirm", data=form).status_code == 303
    assert client.post("/sign-in/confirm", data=form).status_code == 403
    assert is_signed_in(client)
    house.administrator.do(c.UnlinkIdentity(staff=house.dealer.name))
    assert not is_signed_in(client)


def test_the_console_says_when_nobody_can_approve(console):
    console.house.compliance.do(c.SetControls(controls={"provider_approvals": True}))
    client = signed_in(console, console.house.tokens["administrator"])
    assert "Nothing can be approved" in client.get("/identities").text

    via_provider(console.house, console.house.compliance, console.provider.issuer)

    assert "Nothing can be approved" not in client.get("/identities").text


@pytest.mark.parametrize(
    "wrong",
    [{"oidc_client_id": None}, {"oidc_issuer": "http://provider.invalid"}],
    ids=str,
)
def test_settings_that_are_incomplete_or_not_https_are_refused(wrong):
    given = {"oidc_issuer": "https://provider.invalid", "oidc_client_id": "console"}
    settings = Settings(**given | wrong, oidc_client_secret=SECRET)

    with pytest.raises(BadInput, match="CROUPIER_OIDC_"):
        provider_of(settings)
    assert SECRET not in repr(settings)
