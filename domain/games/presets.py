"""Finding a game's preset, and laying overrides over it."""

from collections.abc import Mapping

from pydantic import ValidationError

from ..money import Currency
from ..refusal import BadInput
from ..registry import PRESETS
from ..table.catalogue import GAMES
from ..table.rules import GameName, Rules

__all__ = ["PRESETS", "outward", "override", "preset"]

_FIXED = ("game", "preset", "edition")


def preset(game: GameName, name: str | None) -> Rules:
    if game not in PRESETS:
        raise BadInput("unknown_game", f"the games are {', '.join(PRESETS)}")
    presets = PRESETS[game]
    if name is None:
        return next(iter(presets.values()))
    if name not in presets:
        raise BadInput("unknown_preset", f"{game} has the presets {', '.join(presets)}")
    return presets[name]


def override(rules: Rules, overrides: Mapping[str, object], money: Currency) -> Rules:
    """``rules`` with some values replaced, in the latest edition. Amounts are decimal strings."""
    game = GAMES[rules.game]
    model = game.rules
    free = [name for name in model.model_fields if name not in _FIXED]
    for name in overrides:
        if name not in free:
            raise BadInput(
                "unknown_rule", f"{rules.game} has no rule {name[:40]!r}; it has {', '.join(free)}"
            )
    try:
        return model.model_validate(
            {**outward(rules, money), **overrides, "edition": game.edition}, context=money
        )
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(str(part)[:40] for part in first["loc"])
        cause = first["msg"].removeprefix("Value error, ")
        raise BadInput("bad_rule", f"{where}: {cause}" if where else cause) from None


def outward(rules: Rules, money: Currency, *, as_stored: bool = False) -> dict[str, object]:
    """Every value as JSON would show it, with amounts as decimal strings.

    ``as_stored`` is for rules read from the log. It leaves out those that a later release added.
    """

    def convert(name: str, value: object) -> object:
        if isinstance(value, dict):
            return {key: convert(key, inner) for key, inner in value.items()}
        is_amount = name.startswith(("minimum", "maximum")) or name.endswith("_step")
        return money.plain(value) if is_amount and isinstance(value, int) else value

    values = rules.model_dump(mode="json", exclude_unset=as_stored)
    return {name: convert(name, value) for name, value in values.items()}
