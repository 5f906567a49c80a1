"""A dispute on the command line."""

from croupier.application import commands as c
from support.cli import croupier
from support.disputes import WHY, approve, misread_coup


def test_a_dispute_opens_with_or_without_a_coup_and_is_printed(house, tmp_path):
    customer, _ = misread_coup(house)
    approve(house, c.RequestVoid(coup="T1-1-1", **WHY))

    def run(*arguments):
        return croupier(house.environment("supervisor"), *arguments)

    run("dispute", "open", "--table", "T1", "--at", "11:40 pm", "--note", "Simulated")
    run("dispute", "open", "T1-1-1", "--customer", customer, "--note", "Simulated")
    listed = run("dispute", "list", "--format", "jsonl").rows
    assert [one["coups"] for one in listed] == [[], ["T1-1-1"]]
    assert "T1" in run("dispute", "show", "D1").out
    assert run("dispute", "statement", "D2", "--format", "json").json["corrected"] == "100.00"
    for command in (("dispute", "statement", "D1"), ("correction", "notice", "T1-1-1.1")):
        file = tmp_path / f"{command[0]}.pdf"
        run(*command, "--output", str(file))
        assert file.read_bytes().startswith(b"%PDF")
