"""The presets of the rulebook, and how overrides are laid over them."""

from collections.abc import Mapping
from decimal import Decimal

from pydantic import ValidationError

from ..money import Currency
from ..refusal import BadInput
from ..table.rules import (
    EDITION,
    BanqueRules,
    CheminDeFerRules,
    GameName,
    PuntoBancoRules,
    Rules,
    SideBet,
)

_PAIRS: tuple[SideBet, ...] = ("player_pair", "banker_pair")

#: Each game's first preset is its default.
PRESETS: dict[GameName, dict[str, Rules]] = {
    "punto_banco": {
        "mini": PuntoBancoRules(
            preset="mini", side_bets=(*_PAIRS, "dragon_bonus_player", "dragon_bonus_banker")
        ),
        "full": PuntoBancoRules(preset="full", seats=14, customer_holds_shoe=True),
        "ez": PuntoBancoRules(
            preset="ez",
            banker_pays="push_on_three_card_7",
            commission_percent=Decimal(0),
            side_bets=(*_PAIRS, "dragon_7", "panda_8"),
        ),
        "no_commission": PuntoBancoRules(
            preset="no_commission",
            banker_pays="half_on_6",
            commission_percent=Decimal(0),
            side_bets=(*_PAIRS, "lucky_6"),
        ),
    },
    "chemin_de_fer": {
        "club": CheminDeFerRules(preset="club"),
        "casino": CheminDeFerRules(
            preset="casino",
            decks=6,
            draws="by_rule",
            ties="return",
            cagnotte_percent=Decimal(5),
            suivi=True,
            bystander_banco=True,
            avec_la_table=True,
            resumes_after="first_passer",
        ),
    },
    "banque": {
        "club": BanqueRules(preset="club"),
        "casino": BanqueRules(
            preset="casino",
            open_bank_decks=6,
            draws="by_rule",
            cagnotte_percent=Decimal(2),
            open_bank_cagnotte_percent=Decimal("1.25"),
        ),
    },
}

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
    """``rules`` with some values replaced. Amounts come as decimal strings."""
    model = type(rules)
    free = [name for name in model.model_fields if name not in _FIXED]
    for name in overrides:
        if name not in free:
            raise BadInput(
                "unknown_rule", f"{rules.game} has no rule {name[:40]!r}; it has {', '.join(free)}"
            )
    try:
        return model.model_validate(
            {**outward(rules, money), **overrides, "edition": EDITION}, context=money
        )
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(str(part)[:40] for part in first["loc"])
        cause = first["msg"].removeprefix("Value error, ")
        raise BadInput("bad_rule", f"{where}: {cause}" if where else cause) from None


def outward(rules: Rules, money: Currency) -> dict[str, object]:
    """Every value as JSON would show it, with amounts as decimal strings."""

    def convert(name: str, value: object) -> object:
        if isinstance(value, dict):
            return {key: convert(key, inner) for key, inner in value.items()}
        is_amount = name.startswith(("minimum", "maximum")) or name.endswith("_step")
        return money.plain(value) if is_amount and isinstance(value, int) else value

    return {name: convert(name, value) for name, value in rules.model_dump(mode="json").items()}
