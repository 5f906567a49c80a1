"""Venues share nothing, and only a simulation may be steered or removed."""

from datetime import UTC, datetime

import pytest

from croupier.application import BadInput, BadToken, Casino, DamagedLog, NotFound, Refusal, venues
from croupier.infrastructure.settings import Settings
from support.house import House

PARIS = {"currency": "EUR", "time_zone": "Europe/Paris"}
STEERING = [{"seed": 0}, {"clock": lambda: datetime.now(UTC)}]


@pytest.fixture(scope="module")
def house(new_database, tmp_path_factory):
    with House(new_database(), tmp_path_factory.mktemp("home")) as house:
        yield house


@pytest.fixture(scope="module")
def place(house):
    """Where the simulation ``test`` and the real venue ``Casino Élysée`` are."""
    place = {"home": house.home, "database_url": house.database_url}
    Casino.create("Casino Élysée", **PARIS, **place)[0].close()
    return place


def test_venues_share_no_customer_token_key_or_event(house, place):
    house.customer(patron_number="1")
    with House(house.database_url, house.home, name="yen", currency="JPY") as yen:
        with pytest.raises(NotFound):
            yen.casino.account("C1")
        with pytest.raises(BadToken):
            yen.casino.sign_in(house.tokens["cashier"])
        assert yen.context.keys.key("tag", 1) != house.context.keys.key("tag", 1)
        assert yen.casino.account(yen.customer("5", patron_number="1"))["balance"] == "5"

        yen.sql("DELETE FROM events WHERE originator_id = 'account:C1'")
        yen.sql(
            "INSERT INTO events SELECT originator_id, originator_version, topic, state,"
            " notification_id + 1000, gaming_day, key_id, tag"
            " FROM croupier_test.events WHERE originator_id = 'account:C1'"
        )
        with pytest.raises(DamagedLog, match="bad_tag"):
            yen.casino.account("C1")


def test_among_several_venues_one_must_be_named(place):
    with pytest.raises(BadInput, match="several_venues.*casino_elysee"):
        Casino.open(**place)
    with pytest.raises(NotFound, match="unknown_venue"):
        Casino.open("nowhere", **place)
    with Casino.open("casino elysee", **place) as casino:
        assert casino.venue()["name"] == "Casino Élysée"


@pytest.mark.parametrize(
    ("currency", "digits"), [("COP", 2), ("HUF", 2), ("idr", 2), ("JPY", 0), ("KWD", 3)]
)
def test_a_new_venue_takes_its_decimal_places_from_iso_4217(currency, digits):
    charter = venues.draft_charter("new", currency, "UTC", "06:00", 10, simulation=False)
    assert charter.currency_digits == digits


def test_a_venue_keeps_the_decimal_places_that_it_recorded(place):
    Casino.create("forint", currency="HUF", currency_digits=0, time_zone="UTC", **place)[0].close()
    with Casino.open("forint", **place) as casino:
        assert casino.venue()["currency_digits"] == 0


def test_a_venue_is_created_once(place):
    with pytest.raises(Refusal, match="venue_exists"):
        Casino.create("CASINO-ELYSEE", **PARIS, **place)


@pytest.mark.parametrize("steering", STEERING)
def test_only_a_simulation_may_set_the_clock_or_the_seed(place, steering):
    with pytest.raises(BadInput, match="not_a_simulation"):
        Casino.open("Casino Élysée", **place, **steering)
    with pytest.raises(BadInput, match="not_a_simulation"):
        Casino.create("steered", **PARIS, **place, **steering)
    assert "steered" not in [venue.name for venue in venues.list_venues(Settings(**place))]


def test_only_a_simulation_is_ever_removed(house, place):
    with pytest.raises(Refusal, match="not_a_simulation"):
        venues.drop_simulation(Settings(**place), "Casino Élysée")
    with House(house.database_url, house.home, name="passing") as passing:
        folder = passing.context.folder
    venues.drop_simulation(Settings(**place), "passing")

    names = {venue.name for venue in venues.list_venues(Settings(**place))}
    assert "Casino Élysée" in names and "passing" not in names
    assert not folder.exists()


@pytest.mark.parametrize(
    ("given", "code"),
    [
        ({"name": "--"}, "bad_venue_name"),
        ({"name": "x" * 55}, "bad_venue_name"),
        ({"currency": "EURO"}, "bad_currency"),
        ({"currency": "DEM"}, "bad_currency: 'DEM' is not a current"),
        ({"currency": "XXX"}, "bad_currency: XXX has no minor unit"),
        ({"currency": "XAU", "currency_digits": 2}, "bad_currency: XAU has no minor unit"),
        ({"currency_digits": 5}, "bad_currency_digits"),
        ({"currency_digits": -1}, "bad_currency_digits"),
        ({"time_zone": "../etc/passwd"}, "bad_time_zone"),
        ({"cutoff": "25:00"}, "bad_cutoff"),
        ({"retention_years": -1}, "bad_retention"),
    ],
)
def test_a_bad_charter_is_refused_by_name(place, given, code):
    with pytest.raises(BadInput, match=code):
        Casino.create(**{"name": "new", **PARIS, **place, **given})
