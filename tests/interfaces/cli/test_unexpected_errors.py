"""A fault in the program is never mistaken for a finding, and gives nothing away."""

import threading

import pytest

from croupier.interfaces.service import verifier
from support.cli import croupier

CRASH = """
from croupier.application.queries.reader import Reader
Reader.verify = lambda *arguments, **options: {}["Ah"]
"""


@pytest.mark.parametrize("kind", [ValueError, EOFError])
def test_an_unexpected_error_exits_4_and_says_where_but_not_what(house, monkeypatch, kind):
    def crash(*arguments, **options):
        raise kind("the next card is Ah")

    monkeypatch.setattr("croupier.application.queries.reader.Reader.verify", crash)
    ran = croupier(house.environment(), "verify", expect=4)

    assert f"croupier: unexpected_error: {kind.__name__}" in ran.err
    assert "croupier.interfaces.cli.verify, line" in ran.err
    assert "Ah" not in ran.out + ran.err
    assert "4: an unexpected error" in " ".join(croupier({}, "--help").out.split())


@pytest.mark.slow
def test_the_service_reports_a_crashed_verification_as_one_that_could_not_run(
    house, monkeypatch, tmp_path
):
    (tmp_path / "sitecustomize.py").write_text(CRASH)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    logged = threading.Event()
    monkeypatch.setattr(verifier, "log", lambda *arguments, **fields: logged.set())
    checker = verifier.Verifier(house.context)

    checker.start()

    assert logged.wait(120)
    assert checker.last.keys() == {"ok", "error", "time"}
    assert (checker.last["ok"], checker.last["error"]) == (False, "unexpected_error")
