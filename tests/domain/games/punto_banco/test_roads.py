from hypothesis import given
from hypothesis import strategies as st

from croupier.domain.games.punto_banco.roads import DERIVED, ROWS, Entry, roads

MARKS = {"B": "banker", "P": "player", "T": "tie"}


def roads_of(results):
    return roads([Entry(str(number), MARKS[letter]) for number, letter in enumerate(results, 1)])


def drawn(cells):
    grid = {(cell.column, cell.row): cell.entry.mark[0].upper() for cell in cells}
    columns = range(1, max(cell.column for cell in cells) + 1)
    rows = range(1, max(cell.row for cell in cells) + 1)
    return ["".join(grid.get((column, row), ".") for column in columns) for row in rows]


def colours(cells):
    return "".join({"red": "R", "blue": "b"}[cell.entry.mark] for cell in cells)


def test_the_derived_roads_of_a_known_shoe():
    found = roads_of("BBPTPPBPPBBBBTPBPP")

    assert [colours(found[name]) for name in DERIVED] == [
        "RbbbbbRbRbbRb",
        "bRbbRRbbbb",
        "RRRRbbRbR",
    ]
    assert [found[name][0].entry.coup for name in DERIVED] == ["5", "8", "9"]


def test_the_bead_plate_lists_every_coup_down_the_columns():
    assert drawn(roads_of("BBPTPPBP")["bead_plate"]) == ["BB", "BP", "P.", "T.", "P.", "P."]


def test_a_tie_marks_the_latest_cell_and_breaks_no_run():
    cells = roads_of("BTTBPT")["big_road"]

    assert drawn(cells) == ["BP", "B."]
    assert [cell.entry.ties for cell in cells] == [("2", "3"), (), ("6",)]


def test_opening_ties_mark_the_first_cell_once_there_is_one():
    assert roads_of("TT")["big_road"] == []
    assert [cell.entry.ties for cell in roads_of("TTPTB")["big_road"]] == [("1", "2", "4"), ()]


def test_a_run_turns_right_at_the_floor_or_a_taken_cell_and_stays_on_its_row():
    assert drawn(roads_of("B" * 8 + "P" * 9 + "B")["big_road"]) == [
        "BPB...",
        "BP....",
        "BP....",
        "BP....",
        "BPPPPP",
        "BBB...",
    ]


def test_a_tail_on_the_top_row_moves_the_next_run_along():
    results = "B" * 7 + "P" * 6 + "B" * 5 + "P" * 4 + "B" * 3 + "P" * 3 + "B"

    assert drawn(roads_of(results)["big_road"])[0] == "BPBPBPPPB"


def test_the_derived_roads_go_by_a_runs_length_and_not_by_its_tail():
    assert colours(roads_of("B" * 8 + "P" * 10)["big_eye_boy"]) == "RRRRRRRbR"


@given(st.lists(st.tuples(st.sampled_from("BPT"), st.integers(1, 14)), max_size=14))
def test_no_coup_is_lost_or_drawn_over(runs):
    results = "".join(letter * length for letter, length in runs)
    found = roads_of(results)

    decided = [str(number) for number, letter in enumerate(results, 1) if letter != "T"]
    assert [cell.entry.coup for cell in found["big_road"]] == decided
    assert all(1 <= cell.row <= ROWS for cells in found.values() for cell in cells)
