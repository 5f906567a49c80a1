"""A shoe as text for a terminal."""

from collections.abc import Iterator

from ...application.queries.views import View
from ..exports.columns import harmless
from .replay_text import SHUFFLES


def shoe_lines(story: View) -> Iterator[str]:
    made, retired = (
        story[name] and story[name][:19].replace("T", " ") for name in ("made", "retired")
    )
    yield f"Shoe {story['shoe']}. Decks: {story['decks']}. Coups: {len(story['coups'])}."
    yield f"Made {made}, and {f'retired {retired}' if retired else 'still in use'}."
    for status, meaning in (("void", "Void"), ("corrected", "Shown as corrected")):
        if coups := [coup["coup"] for coup in story["coups"] if coup["status"] == status]:
            yield f"{meaning}: {', '.join(coups)}"
    for hand, roads in story["roads"].items():
        for name, cells in roads.items():
            if cells:
                yield f"\n{name.replace('_', ' ').capitalize()}, {hand.title()} against Banker"
                yield from _grid(cells)
    if story["roads"]:
        yield "\nA capital is the winner's initial, or T for a tie. r is red, and b is blue."
    proof = story["shuffle"]
    yield f"\n{SHUFFLES[proof['status']]}"
    for name in ("fault", "commitment", "seed", "cut", "cards"):
        if proof[name] is not None:
            yield f"  {name.capitalize():<12}{harmless(str(proof[name]))}"


def _grid(cells: list[View]) -> Iterator[str]:
    marks = {(cell["column"], cell["row"]): cell["mark"] for cell in cells}
    columns, rows = map(max, zip(*marks, strict=True))
    for row in range(1, rows + 1):
        line = (marks.get((column, row), ".") for column in range(1, columns + 1))
        yield "  " + " ".join(m[0] if m in ("red", "blue") else m[0].upper() for m in line)
