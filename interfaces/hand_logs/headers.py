"""What a header may mean, in any case, spelling style and of four languages."""

import re
from typing import NamedTuple

from ..spreadsheets.header_row import header_key
from ..spreadsheets.text import folded
from .words import BANKER, PLAYER

#: Each idea that a header can hold, and the words for it. Those under "" add no meaning.
_IDEAS = {
    "player": f"{PLAYER} p",
    "banker": f"{BANKER} b",
    "cards": "card cards carte cartes carta cartas naipes c 牌 手牌 牌面 牌型",
    "hand": "hand hands main mains mano manos",
    "total": "total totals tot score scores points point pts sum puntos puntuacion puntaje "
    "点数 點數 点 點 总分 總分",
    "count": "count",
    "value": "value values val valeur valor",
    "rank": "rank ranks rang",
    "suit": "suit suits couleur palo 花色",
    "winner": "winner winners winning gagnant gagnante vainqueur ganador ganadora victor "
    "赢家 贏家 胜方 勝方 胜者 勝者 赢方 贏方 获胜方",
    "result": "result results outcome res resultat resultado decision 结果 結果 胜负 勝負 赛果",
    "win": "win wins won winnings gain gains ganancia ganancias premio",
    "loss": "loss lose perte perdida",
    "net": "net nette neto neta profit pnl pl benefice beneficio 输赢 輸贏 盈亏 盈虧 净赢 淨贏",
    "payout": "payout payouts paid pay payoff payment return returned paiement pago 派彩",
    "bet": "bet bets wager wagers apuesta pari 下注 投注",
    "stake": "stake stakes staked wagered mise enjeu 注额 注額 本金",
    "amount": "amount amt size montant importe monto cantidad 金额 金額 额 額",
    "spot": "spot side on type selection position area option choice tipo 区域 區域 类型 類型 玩法",
    "shoe": "shoe shoes sabot zapato boot 靴 牌靴",
    "table": "table mesa 桌 台",
    "coup": "coup round game ronda partie partida jugada 局",
    "time": "time date datetime timestamp ts heure hora fecha 时间 時間 日期",
    "customer": "customer patron client cliente member user username account bettor guest "
    "客户 客戶 会员 會員 玩家",
    "id": "id no nr num number numero n name nom nombre code index 号 號 编号 編號",
    "1": "1 01 1st first one premiere primera 一",
    "2": "2 02 2nd second two deuxieme segunda 二",
    "3": "3 03 3rd third three troisieme tercera draw drawn extra 三 补 補",
    "4": "4 04 4th fourth 四",
    "5": "5 05 5th fifth 五",
    "6": "6 06 6th sixth 六",
    "": "s of the de du del des la le el all final dealt deal order in sequence list data who and "
    "initial recorded usd eur gbp hkd cny 的 第 张 張",
}
_WORDS = {word: idea for idea, words in _IDEAS.items() for word in words.split()}
_LONGEST = max(map(len, _WORDS))

#: By a header's ideas: each role that it may have, surely or (``?``) if the values fit.
_MEANINGS = {
    "cards": "cards",
    "cards hand": "cards",
    "cards coup": "cards",
    "cards result": "cards",
    "hand": "cards? coup?",
    "winner": "winner",
    "result": "winner? net?",
    "win": "winner? net? returned?",
    "spot win": "winner?",
    "result spot": "winner?",
    "spot": "spot?",
    "bet": "spot? stake?",
    "bet spot": "spot",
    "bet id": "spot?",
    "stake": "stake? spot?",
    "spot stake": "spot",
    "amount": "stake?",
    "amount bet": "stake",
    "amount stake": "stake",
    "bet stake": "stake",
    "bet value": "stake",
    "bet total": "stake?",
    "loss win": "net?",
    "amount loss win": "net",
    "amount win": "net? returned?",
    "bet result": "net?",
    "payout": "net? returned?",
    "amount payout": "net? returned?",
    "bet payout": "net? returned?",
    "bet win": "net? returned?",
    "payout total": "net? returned?",
    "hand id": "coup",
    "id": "coup?",
    "id player": "customer",
    "bet customer": "customer",
}
#: A header that names one of these roles keeps it beside any of these other ideas.
_BESIDE = {
    "winner": {"hand", "spot", "coup", "result", "id"},
    "net": {"win", "loss", "amount", "result", "payout", "bet", "player", "customer", "total"},
    "shoe": {"id"},
    "table": {"id"},
    "coup": {"id"},
    "customer": {"id"},
    "time": {"coup", "hand"},
}


class Meaning(NamedTuple):
    role: str
    sure: bool
    #: Which of the hand's or the deal's cards, or 0 for all of them.
    place: int = 0
    is_suit: bool = False


def meanings(header: str) -> list[Meaning]:
    if re.fullmatch(r"p\s*[&/]\s*l", folded(header)):
        return [Meaning("net", True)]
    if re.fullmatch(r"\d*c", header_key(header)):  # A club, though C1 is a first card.
        return []
    bare = re.sub(r"[(\[（].*?[)\]）]", " ", header[:100])
    # A nested key is known by its end, and a header in two languages by either half.
    tail = re.sub(r"(?i)^(?!player|banker)[a-z_]+\.(?=\w)", "", bare)
    halves = re.split(r"(?<=[a-zA-Z])\W*(?=[\u4e00-\u9fff])| / ", bare)
    for text in (header, bare, tail, *(halves if len(halves) == 2 else ())):
        ideas = _ideas(text)
        if ideas and (found := _meanings(ideas)):
            return found
    return []


def _ideas(header: str) -> set[str] | None:
    ideas: set[str] = set()
    for word in re.findall(r"[^\W_]+", folded(header)):
        parts = _split(word) if len(word) <= 40 else None
        if parts is None:
            return None
        ideas.update(parts)
    return ideas - {""}


def _split(word: str) -> list[str] | None:
    """The ideas in words that were run together."""
    found: dict[int, list[str]] = {len(word): []}
    for start in reversed(range(len(word))):
        for end in range(min(len(word), start + _LONGEST), start, -1):
            if end in found and word[start:end] in _WORDS:
                found[start] = [_WORDS[word[start:end]], *found[end]]
                break
    return found.get(0)


def _meanings(ideas: set[str]) -> list[Meaning]:
    sides, places = ideas & {"player", "banker"}, ideas & set("123456")
    rest = ideas - sides - places
    of_cards = rest <= {"cards", "hand", "rank", "suit", "value", "total"}
    if len(places) == 1 and len(sides) <= 1 and of_cards and (sides or "cards" in rest):
        role = sides.pop() if sides else "cards"
        if "total" in rest and "cards" not in rest:
            return []
        return [Meaning(role, not rest & {"value", "total"}, int(places.pop()), "suit" in rest)]
    if places or len(sides) > 1:
        return []
    if sides:
        (side,) = sides
        if rest <= {"hand"}:
            return [Meaning(role, False) for role in (side, f"{side}_total")]
        if (rest <= {"cards", "hand", "rank", "result"} and "cards" in rest) or rest == {"rank"}:
            return [Meaning(side, True)]
        if rest <= {"total", "count", "value", "hand", "result"}:
            return [Meaning(f"{side}_total", "total" in rest)]
        if rest == {"cards", "value"}:
            return [Meaning(side, False)]
    for role, beside in _BESIDE.items():
        if role in ideas and ideas - {role} <= beside:
            return [Meaning(role, True)]
    if ideas & {"bet", "stake", "payout"}:  # In "player_wager" the player is the customer.
        ideas = ideas - {"player", "customer"} if ideas != {"bet", "customer"} else ideas
    key = " ".join(sorted(ideas - {"coup", "hand"} if "result" in ideas else ideas))
    return [Meaning(r.rstrip("?"), not r.endswith("?")) for r in _MEANINGS.get(key, "").split()]
