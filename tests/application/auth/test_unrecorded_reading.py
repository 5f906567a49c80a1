"""Where nothing can be written, as on a replica or after a loss, a token's holder still reads."""

import pytest
from psycopg.conninfo import make_conninfo

from croupier.application import Casino, Denied, Unavailable
from croupier.application.proof import sealing
from croupier.infrastructure.crypto.checkpoints import Checkpoint, parse_note


@pytest.fixture(params=["database_forbids", "history_lost"])
def unwritable(request, house, database_url, home):
    house.customer(full_name="Simulated customer")
    if request.param == "history_lost":
        sealed = parse_note(sealing.seal(house.context))
        later = Checkpoint(sealed.origin, sealed.size + 100, sealed.root)
        house.context.note_files.save(sealing.signer(house.context).sign(later))
    else:
        database_url = make_conninfo(database_url, options="-c default_transaction_read_only=on")
    house.context.follower.catch_up()
    with Casino.open(home=home, database_url=database_url, clock=house.clock) as casino:
        yield casino, request.param


def test_reports_and_look_ups_go_on_and_the_log_of_the_process_says_so(house, unwritable, caplog):
    casino, cause = unwritable
    supervisor = casino.sign_in(house.tokens["supervisor"])

    assert len(list(supervisor.report("trial-balance", export=True))) == 2
    assert [found["customer"] for found in supervisor.customers("simulated")] == ["C1"]
    assert f"export trial-balance by {supervisor.name} was not recorded ({cause})" in caplog.text


def test_a_reading_beyond_the_roles_is_still_denied(house, unwritable):
    with pytest.raises(Denied, match="forbidden"):
        unwritable[0].sign_in(house.tokens["dealer"]).report("trial-balance")


def test_a_passing_outage_is_no_way_round_the_record(house):
    house.casino.writer.close()

    with pytest.raises(Unavailable, match="shutting_down"):
        house.supervisor.report("trial-balance", export=True)
