from support.angel_eye import BANKER, Shoe
from support.console import signed_in


def test_a_capture_of_an_electronic_shoe_is_audited_as_it_is_uploaded(demo):
    shoe, client = Shoe(), signed_in(demo, demo.tokens["auditor"])
    sent = shoe.burn("As", "Qc") + shoe.coup("9h 2c Kd 3s", BANKER) + shoe.cards("5h")

    page = client.post(
        "/audit",
        data={"csrf": client.csrf},
        files={"file": ("shoe.log", sent)},
        follow_redirects=True,
    ).text

    assert "Player wins, but the log says Banker" in page
    assert "Unfinished and not checked" in page
