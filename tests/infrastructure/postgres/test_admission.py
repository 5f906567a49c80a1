"""Giving a login one of a venue's roles."""

import secrets
import shlex

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from croupier.infrastructure.postgres import schemas
from croupier.infrastructure.postgres.database import connect
from support.cli import croupier
from support.house import House
from support.outside import REPOSITORY


@pytest.fixture
def administrator(database_url):
    with psycopg.connect(database_url, autocommit=True) as connection:
        yield connection


def new_role(administrator):
    name = f"m{secrets.token_hex(6)}"
    administrator.execute(f"CREATE ROLE {name}")
    return name


def as_role(url, role):
    return make_conninfo(url, options=f"-c role={role}")


def test_an_owner_who_may_not_create_roles_admits_to_one_made_by_hand(
    database_url, home, administrator
):
    owner, login = new_role(administrator), new_role(administrator)
    database = conninfo_to_dict(database_url)["dbname"]
    administrator.execute(f"GRANT CREATE ON DATABASE {database} TO {owner}")
    admit = ("db", "admit", login, "--role", "application")
    with House(as_role(database_url, owner), home, name="own") as house:
        role = schemas.role_name(administrator, "croupier_own", "application")
        assert f"create the role {role}" in croupier(house.environment(), *admit, expect=2).err
        administrator.execute(f"CREATE ROLE {role} ADMIN {owner}")

        croupier(house.environment(), *admit)

        with house.reopen(database_url=as_role(database_url, login)) as casino:
            house.cashier = casino.sign_in(house.tokens["cashier"])
            assert casino.account(house.customer())["balance"] == "10000.00"


def test_the_compose_migration_step_admits_the_service_to_every_venue(house, administrator):
    House(house.database_url, house.home, name="Other Place").casino.close()
    login = new_role(administrator)
    lines = (REPOSITORY / "docker-compose.yml").read_text().splitlines()
    commands = [line.strip(" ;") for line in lines if line.lstrip().startswith("croupier db ")]
    for command in commands:
        croupier(house.environment(), *shlex.split(command.replace("croupier_service", login))[1:])
    with connect(as_role(house.database_url, login)) as connection:
        assert schemas.list_schemas(connection) == ["croupier_other_place", "croupier_test"]
