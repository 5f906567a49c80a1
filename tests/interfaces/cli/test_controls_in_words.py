"""What the command line says of the controls, and of a command that waits."""

import re

from support.cli import croupier


def test_a_venue_without_controls_is_told_what_that_leaves_open(house):
    shown = croupier(house.environment(), "venue", "show").out

    assert "This venue has no controls." in shown
    assert "  - One slip can be posted many times.\n" in shown


def test_a_loosening_says_that_it_waits_and_shows_from_what_to_what(controlled):
    environment = controlled.environment("administrator")

    asked = croupier(environment, "venue", "set-controls", "--control", "minimum_age=16")
    shown = croupier(environment, "correction", "show", "CONTROLS.1").out

    assert re.search(r"minimum_age +18 ", asked.out)
    assert "waits for a second person with the role compliance" in asked.err
    assert "croupier correction approve CONTROLS.1" in asked.err
    assert re.search(r"Nobody younger opens an account or plays\. +18 +16", shown)
