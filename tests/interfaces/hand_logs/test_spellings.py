"""Cards, winners, amounts and headers, as people write them."""

import pytest

from croupier.interfaces.hand_logs.cards import Cards, Notation
from croupier.interfaces.hand_logs.words import Vocabulary
from croupier.interfaces.spreadsheets.amounts import Amounts
from support.hand_logs import audited, dealt, found, refusal, shuffled, workbook

RANKS = "A23456789TJQK"
COUPS = dealt(shuffled(3))


@pytest.mark.parametrize(
    "text",
    [
        *("Th As", "10H,AS", "ThAs", "10hAs", "h10 sA", "H10S1", "H.10,S.1", "10♥ A♠", "♥10/♠A"),
        *("10♥️ A♠️", "🂺🂡", "['10h', 'As']", "10-H | A-S", "10_of_hearts+ace_of_spades"),
        *("Ten of Hearts and Ace of Spades", "dix de cœur, as de pique", "１０Ｈ　ＡＳ"),
        *("diez de corazones; as de picas", "红桃10，黑桃A", "紅心10、黑桃1", '="Th As"'),
    ],
)
def test_a_hand_is_read_in_any_spelling(text):
    assert Cards(Notation()).read(text) == ("Th", "As")


@pytest.mark.parametrize("text", ["Kh Zs", "15 3", "K hh", "Joker 3", "K 6?", "#REF!", "K " * 200])
def test_what_is_not_a_card_is_not_made_one(text):
    assert Cards(Notation()).read(text) is None


@pytest.mark.parametrize(
    ("winner", "texts"),
    [
        ("player", ["P", "PLAYER_WIN", "PlayerWins", "Joueur", "Jugador", "Punto", "闲", "閒家贏"]),
        ("banker", ["b.", "Banque", "Gana la banca", "庄赢", "Banker 8-6", "Banker, Player pair"]),
        ("tie", ["T", "Draw", "ÉGALITÉ", "Empate", "和", "和局", "Ｔｉｅ", "<b>Tie</b>"]),
        (None, ["Player loses", "Punto banco", "1", "win", "Banker pair", "Plan b"]),
    ],
)
def test_winners_are_read_in_four_languages(winner, texts):
    assert {text: Vocabulary({}).winner(text) for text in texts} == dict.fromkeys(texts, winner)


@pytest.mark.parametrize(
    "text",
    [
        *("-1250.5", "-$1,250.50", "$-1,250.50", "($1,250.50)", "$ (1,250.50)", "−1 250,50 €"),
        *("1.250,50-", "CHF -1'250.50", "-1250.4999999999", "-1.2505E+03", "HK$-1,250.5"),
        *("-1\u202f250,5 EUR", "-1250.50元", "USD-1250.50", "(1.250,50 €)"),
    ],
)
def test_an_amount_is_read_in_any_dress(text):
    assert Amounts(None).read(text) == -12_505_000


@pytest.mark.parametrize(
    "text", ["5k", "1,2,3", "1.250,50.3", "inf", "1e99", "12 50", "-5-", "5%", "."]
)
def test_what_is_not_an_amount_is_not_made_one(text):
    assert Amounts(None).read(text) is None


def test_three_digits_after_a_mark_follow_the_other_amounts_or_the_option():
    log = "player;banker;spot;stake;net\nK 9;K 3;P;1.250;"
    assert found(log + "1250,00") == found(log + "1.25") == []
    assert "--decimal-mark" in audited(log + "1250")["notes"][-1]
    assert found(log + "1250", decimal_mark=".") == [(2, "wrong_payout")]


def test_a_payout_column_is_net_or_gross_as_its_values_show():
    log = "player,banker,bet on,bet amount,payout\nK 9,K 3,P,10,{}\nK 9,K 3,B,10,{}"
    for role, paid in {"net": (10, -10), "returned": (20, 0)}.items():
        told = audited(log.format(*paid))
        assert (told["columns"][role], told["wagers"], told["findings"]) == (["payout"], 2, [])
    assert "--column net=HEADER" in audited(log.format(10, 0))["notes"][-1]


@pytest.mark.parametrize(
    "headers",
    [
        *("PLAYER_CARDS,BANKER_CARDS,WINNER", "playerHand,bankerHand,winningSide", "P,B,Res"),
        *("Player's cards,Banker's cards,Round Result", "Joueur,Banque,Résultat", "闲家,庄家,结果"),
        *("Cartas del jugador,Cartas de la banca,Ganador", "Player 闲,Banker 庄,Result 结果"),
        '"Player\ncards (in order)","Banker\r\ncards (in order)",Outcome',
    ],
)
def test_headers_are_known_in_any_style(headers):
    assert found(f"{headers}\nK 9,K 3,B") == [(2, "wrong_winner")]


def number(card):
    return str(RANKS.index(card[0]) + 1)


def points(card):
    return "0" if card[0] in "TJQK" else number(card)


def french(card):
    return {"T": "10", "J": "V", "Q": "D", "K": "R"}.get(card[0], card[0])


def in_deal_order(p, b):
    return [p[0], b[0], p[1], b[1], *p[2:], *b[2:]]


def hands(spell, between=" "):
    return "player,banker", lambda *both: [between.join(map(spell, hand)) for hand in both]


def each_card(spell, none=""):
    return "P1,P2,P3,B1,B2,B3", lambda *both: [c for h in both for c in [*map(spell, h), none][:3]]


LAYOUTS = {
    "ranks run together": hands(lambda card: card[0].replace("T", "10"), ""),
    "points run together": hands(points, ""),
    "10 for any court card": hands(lambda card: number(card) if points(card) != "0" else "10"),
    "14 for an ace": hands(lambda card: "14" if card[0] == "A" else number(card), "-"),
    "suits lost in saving": hands(lambda card: card[0] + "?"),
    "French letters": hands(french),
    "French words": hands(lambda card: {"A": "As", "K": "Roi"}.get(card[0], card[0])),
    "a card a column": each_card(str, "-"),
    "0 for no card": each_card(number, "0"),
    "floats": each_card(lambda card: points(card) + ".0", "NaN"),
    "one cell": ("cards", lambda p, b: [" ".join(in_deal_order(p, b))]),
    "one cell, padded": ("cards", lambda p, b: ["|".join([*in_deal_order(p, b), "", ""][:6])]),
    "one cell, two groups": ("cards", lambda p, b: [f"{' '.join(p)} | {' '.join(b)}"]),
    "one cell, named": ("cards", lambda p, b: [f"Banker: {' '.join(b)} Player: {' '.join(p)}"]),
    "deal order": ("card1,card2,card3,card4,card5,card6", in_deal_order),
    "third card apart": (
        "player,player third card,banker,banker draw",
        lambda *both: [cell for h in both for cell in (" ".join(h[:2]), "".join(h[2:]))],
    ),
    "rank and suit apart": (
        ",".join(f"{h}{n} {part}" for h in "PB" for n in "123" for part in ("suit", "rank")),
        lambda *both: [part for h in both for card in [*h, "  "][:3] for part in card[::-1]],
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_honest_shoe_is_clean_in_any_layout(layout):
    headers, cells = LAYOUTS[layout]
    rows = [
        ",".join(["1", *(str(sum(int(points(c)) for c in h) % 10) for h in both), *cells(*both)])
        for both in COUPS
    ]
    told = audited("\n".join([f"shoe,player total,banker total,{headers}", *rows]))
    assert (told["coups"], told["findings"]) == (len(COUPS), [])


def test_an_empty_place_says_whose_the_fifth_card_is():
    assert found('cards\n"K,K,6,7,2,"\n"K,K,6,7,,2"') == [
        (2, "player_extra_draw"),
        (3, "banker_extra_draw"),
    ]


@pytest.mark.parametrize(
    ("codes", "code"),
    [
        ("0-51-by-suit", lambda rank, suit: 13 * suit + rank),
        ("1-52-by-rank-ace-high", lambda rank, suit: 4 * ((rank - 1) % 13) + suit + 1),
    ],
)
@pytest.mark.parametrize("layout", [hands, each_card])
def test_numbered_cards_wait_for_their_scheme(codes, code, layout):
    headers, cells = layout(lambda card: str(code(RANKS.index(card[0]), "shdc".index(card[1]))))
    log = "\n".join([f"shoe,{headers}", *(",".join(["1", *cells(*both)]) for both in COUPS)])
    assert "ambiguous_cards" in refusal(log)
    assert "--card-codes" in refusal(log)
    assert found(log, card_codes=codes) == []


def test_zero_for_both_a_ten_and_no_card_is_refused():
    headers, cells = each_card(points, "0")
    assert "ambiguous_cards" in refusal("\n".join([headers, *(",".join(cells(*c)) for c in COUPS)]))


def test_numbered_winners_wait_for_their_meaning():
    log = "player,banker,result\nK 9,K 3,1\nK 3,K 9,2\nK 3,K 9,1"
    assert "--word" in refusal(log)
    assert found(log, words={"1": "player", "2": "banker"}) == [(4, "wrong_winner")]


def test_unknown_headers_are_listed_and_named_by_hand():
    log = "Nacht\nLinks,Rechts,Sieger\nK 9,K 3,B"
    assert "'Links', 'Rechts', 'Sieger'" in refusal(log)
    columns = [("player", "links"), ("banker", "#2")]
    assert "'Sieger' may hold them" in audited(log, columns=columns)["notes"][0]
    assert found(log, columns=[*columns, ("winner", "Sieger")]) == [(3, "wrong_winner")]


def test_a_log_without_headers_is_read_by_position():
    columns = [("player", "#1,#2"), ("banker", "#3,#4"), ("winner", "#5")]
    assert found("K,9,K,3,B\nK,9,K,3,B", columns=columns) == [(n, "wrong_winner") for n in (1, 2)]


def test_rival_columns_are_not_chosen_between():
    log = "player,banker,result,outcome\nK 9,K 3,P,B"
    assert "--column winner=#3 or --column winner=#4" in refusal(log)
    assert found(log, columns=[("winner", "result")]) == []


def test_a_column_called_player_is_what_its_values_show():
    totals = audited("Player,Banker,Winner\n6,8,B")["columns"]
    assert totals["player_total"] == ["Player"]
    named = audited("Player,Player cards,Banker cards,Bet,Stake,Net\nguest1,K 9,K 3,P,5,5")
    assert (named["columns"]["customer"], named["wagers"]) == (["Player"], 1)


def test_a_hand_that_a_spreadsheet_made_a_number_is_not_misread():
    log = workbook(Log=[["player", "banker"], ["9,10", "K,3"], [9.1, "K,3"], ["9,K", "K,3"]])
    assert found(log) == [(3, "bad_card")]


def test_a_total_beside_the_cards_is_not_a_third_card():
    assert found("player,banker\nKh 9d (9),Kc 3s (3)\nKh 9d = 9,Kc 3s = 4") == [(3, "wrong_total")]


def test_a_third_cards_column_under_an_unknown_header_is_asked_for():
    told = audited("P1,P2,P hit,B1,B2,B3,winner\nK,2,5,K,7,,T")
    assert "--column player=A,B,C" in told["notes"][0]


def test_a_row_whose_winner_and_spot_read_like_headers_is_still_a_row():
    assert "Player's cards among" in refusal("banker,winner,bet\n5c Qs,Player,Banker\nK 9,B,B")
