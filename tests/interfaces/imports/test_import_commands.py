"""Both imports on the command line."""

from pathlib import Path

from support.cli import croupier

SAMPLES = Path(__file__).parent / "samples"
CUSTOMERS, EXCLUSIONS = SAMPLES / "customers.csv", SAMPLES / "exclusions.csv"
JSON = ("--format", "json")


def test_a_file_of_customers_is_checked_asked_for_and_approved(controlled):
    cashier = controlled.environment("cashier")
    asking = ("account", "import", CUSTOMERS, "--control-total", "13025.75")
    assert "4 customers, 1 of them excluded" in croupier(cashier, *asking, "--dry-run").out
    assert controlled.casino.corrections() == []

    request = croupier(cashier, *asking, *JSON).json["correction"]
    ran = croupier(controlled.environment("supervisor"), "account", "approve-import", request)

    assert "100%" in ran.err
    [customer] = controlled.casino.customers("muller")
    assert (customer["full_name"], customer["birth_date"]) == ("Simulated Müller", "1980-03-25")
    assert controlled.casino.account("C1")["balance"] == "12500.50"
    assert "already_imported" in croupier(cashier, *asking, expect=2).err


def test_the_readers_bad_rows_and_the_venues_are_listed_together(controlled, tmp_path):
    file = tmp_path / "customers.csv"
    file.write_text(
        "Name,Born,Balance\nSim One,1980-01-01,(5.00)\nSim Two,someday,1\nSim Three,2020-01-01,1\n"
    )
    asking = ("account", "import", file, "--control-total", "-3", *JSON)
    told = croupier(controlled.environment("cashier"), *asking, "--dry-run", expect=1).json
    assert ([bad["row"] for bad in told["bad_rows"]], told["debts"]) == ([3, 4], "5.00")
    assert croupier(controlled.environment("cashier"), *asking, expect=2).json == told
    assert controlled.casino.corrections() == []


def test_a_wrong_control_total_imports_nothing(house):
    asking = ("account", "import", CUSTOMERS, "--control-total", "1")
    assert "13025.75" in croupier(house.environment("cashier"), *asking, expect=2).err
    assert house.casino.corrections() == []


def test_a_regulators_list_is_previewed_loaded_and_safely_loaded_again(controlled, tmp_path):
    def load(file, *more, expect=0):
        environment = controlled.environment("compliance")
        return croupier(environment, "exclusion", "import", file, *more, expect=expect)

    assert "Simulated Müller, Sim Miller, Sample Muller" in load(EXCLUSIONS, "--dry-run").out
    assert controlled.casino.exclusions() == []
    assert load(EXCLUSIONS, *JSON).json["added"] == 3
    ends = {one["full_name"]: one["ends"] for one in controlled.casino.exclusions()}
    assert ends == {
        "Simulated Müller": "2029-01-15",
        "Invented O'Neil": None,
        "Pretend Núñez": "2026-12-01",
    }
    assert load(EXCLUSIONS, *JSON).json["unchanged"] == 3

    shorter = tmp_path / "shorter.csv"
    shorter.write_bytes(b"".join(EXCLUSIONS.read_bytes().splitlines(keepends=True)[:-1]))
    assert "Remove  X3, Pretend Núñez" in load(shorter, "--dry-run").out
    shorter.write_bytes(shorter.read_bytes() + b"Sim,Later,1990-07-14,,,a while\n")
    assert "Row 4: Term 'a while'" in load(shorter, expect=2).out
    assert {one["status"] for one in controlled.casino.exclusions()} == {"in_force"}


def test_a_lists_dry_run_names_a_mistyped_year_and_shows_a_lone_document(house, tmp_path):
    path, rows = tmp_path / "list.csv", "Name,DOB,Passport\nIvo Invented,,99887766\n"
    arguments = (house.environment("compliance"), "exclusion", "import", path, "--dry-run")
    path.write_text(rows)
    assert "Ivo Invented, 99887766, for life" in croupier(*arguments).out

    path.write_text(rows + "Zoe Simulated,1880-02-23,\n")
    assert "Row 3: DOB '1880-02-23'" in croupier(*arguments, expect=1).out
