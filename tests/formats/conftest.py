import lzma
import shutil
from datetime import datetime

import psycopg
import pytest
from formats.frozen import FORMATS, expected_of

from croupier.application import Casino
from support.cli import croupier


@pytest.fixture(params=FORMATS, ids=lambda path: path.name)
def frozen(request):
    return request.param


@pytest.fixture
def casino(frozen, database_url, home):
    with psycopg.connect(database_url) as connection:
        connection.execute(lzma.decompress((frozen / "venue.sql.xz").read_bytes()))
    shutil.copytree(frozen / "throwaway-home", home)
    croupier({"CROUPIER_DATABASE_URL": database_url, "CROUPIER_HOME": str(home)}, "db", "migrate")
    with Casino.open(home=home, database_url=database_url) as casino:
        # Ages and deadlines were read at this time. Format 1 had none.
        if time := expected_of(frozen).get("time"):
            casino.context.clock = lambda: datetime.fromisoformat(time)
        yield casino
