// Punto banco's draws and payouts, in edition 1. See docs/rules/punto-banco.md.

const KNOWN_RULES = `game preset edition minimum maximum spot_limits seats decks shoe burn cut_card
  tracks_bets
  extra_coup customer_holds_shoe banker_pays commission_percent commission_step side_bets tie_pays
  pair_pays dragon_7_pays panda_8_pays lucky_6_pays dragon_bonus_pays card_too_many
  no_bets_after_exposed_card`.split(/\s+/);
const [LOSES, PUSHES] = [-1n, 0n];

const points = (card) => BigInt("A23456789".indexOf(card[0]) + 1);
const total = (hand) => sum(hand.map(points)) % 10n;
const isNatural = (hand) => hand.length === 2 && total(hand) >= 8n;
const isPair = ([first, second]) => first[0] === second[0];
const threeCardsFor = (count, hand) => hand.length === 3 && total(hand) === count;

/** By Banker's total, the counts of Player's third card against which Banker draws. */
const BANKER_DRAWS_AGAINST = { 3: "012345679", 4: "234567", 5: "4567", 6: "67" };

/** The hand that gets the next card, or null when the coup is dealt. */
function nextHand({ player, banker }) {
  if (banker.length < 2) return player.length > banker.length ? "banker" : "player";
  if (isNatural(player) || isNatural(banker) || banker.length === 3) return null;
  if (player.length === 2)
    return total(player) <= 5n ? "player" : total(banker) <= 5n ? "banker" : null;
  const against = BANKER_DRAWS_AGAINST[total(banker)] ?? "";
  return total(banker) <= 2n || against.includes(points(player[2])) ? "banker" : null;
}

function dragonBonus(rules, hand, lead) {
  if (isNatural(hand)) return lead > 0n ? 1n : lead === 0n ? PUSHES : LOSES;
  return lead >= 4n ? rules.dragon_bonus_pays[lead - 4n] : LOSES;
}

/** Each spot's odds, given the rules, the hands and Banker's lead. */
const ODDS = {
  player: ({ lead }) => (lead < 0n ? 1n : lead === 0n ? PUSHES : LOSES),
  banker: ({ rules, banker, lead }) => {
    const barred = rules.banker_pays === "push_on_three_card_7" && threeCardsFor(7n, banker);
    return lead < 0n ? LOSES : lead === 0n || barred ? PUSHES : 1n;
  },
  tie: ({ rules, lead }) => (lead === 0n ? rules.tie_pays : LOSES),
  player_pair: ({ rules, player }) => (isPair(player) ? rules.pair_pays : LOSES),
  banker_pair: ({ rules, banker }) => (isPair(banker) ? rules.pair_pays : LOSES),
  dragon_7: ({ rules, banker, lead }) =>
    lead > 0n && threeCardsFor(7n, banker) ? rules.dragon_7_pays : LOSES,
  panda_8: ({ rules, player, lead }) =>
    lead < 0n && threeCardsFor(8n, player) ? rules.panda_8_pays : LOSES,
  lucky_6: ({ rules, banker, lead }) =>
    lead > 0n && total(banker) === 6n ? rules.lucky_6_pays[banker.length - 2] : LOSES,
  dragon_bonus_player: ({ rules, player, lead }) => dragonBonus(rules, player, -lead),
  dragon_bonus_banker: ({ rules, banker, lead }) => dragonBonus(rules, banker, lead),
};

function requireKnownRules(rules) {
  if (!["punto_banco", "chemin_de_fer", "banque"].includes(rules.game)) {
    throw unknown(`the game ${rules.game}`);
  }
  if ((rules.edition ?? 1n) !== 1n) throw unknown(`edition ${rules.edition} of the rules`);
  if (rules.game !== "punto_banco") return;
  const [strange] = [
    ...Object.keys(rules).filter((rule) => !KNOWN_RULES.includes(rule)),
    ...rules.side_bets.filter((spot) => !Object.hasOwn(ODDS, spot)),
    ...[rules.banker_pays].filter(
      (way) => !["even", "push_on_three_card_7", "half_on_6"].includes(way),
    ),
    ...[rules.commission_percent].filter((percent) => !/^\d+(\.\d+)?$/.test(percent)),
  ];
  if (strange !== undefined) throw unknown(`the rule ${strange}`);
}

/** A stake's gain before commission, and the commission. */
function payout(rules, { player, banker }, spot, stake) {
  const gain = stake * ODDS[spot]({ rules, player, banker, lead: total(banker) - total(player) });
  if (spot !== "banker" || gain <= 0n) return { gain, commission: 0n };
  const win = rules.banker_pays === "half_on_6" && total(banker) === 6n ? gain / 2n : gain;
  const [whole, fraction = ""] = rules.commission_percent.split(".");
  const divisor = 100n * 10n ** BigInt(fraction.length) * rules.commission_step;
  const steps = (win * BigInt(whole + fraction) + divisor - 1n) / divisor;
  const commission = steps * rules.commission_step;
  return { gain: win, commission: commission < win ? commission : win };
}

/** Give these cards to the hands by the drawing table, and pay. Cards left over drop out. */
function settle(rules, cards, stakes) {
  const hands = { player: [], banker: [] };
  const used = [];
  for (let hand; (hand = nextHand(hands));) {
    const { position, card } = cards[used.length] ?? {};
    must(card, `The rules give ${words(hand)} another card, which was not dealt.`);
    hands[hand].push(card);
    used.push({ position, hand, card });
  }
  const payouts = stakes.map((one) => ({ ...one, ...payout(rules, hands, one.spot, one.stake) }));
  const totals = { player: total(hands.player), banker: total(hands.banker) };
  const result = ["lose", "tie", "win"][ascending(totals.player, totals.banker) + 1];
  const settlement = {
    void: false,
    cards: used,
    totals,
    results: { player: result },
    wagers: payouts.map(({ customer, spot, stake, gain, commission }) => ({
      customer,
      spot,
      stake,
      net: gain - commission,
    })),
    levy: sum(payouts.map(({ commission }) => commission)),
  };
  return { settlement, payouts };
}

/** The stakes that these events leave on the layout. */
function stakesAfter({ id, table, opened, rules }, events) {
  const stakes = new Map();
  for (const { customer, stakes: riding } of opened.places) {
    for (const spot in riding) addTo(stakes, JSON.stringify([customer, spot]), riding[spot]);
  }
  const offered = ["player", "banker", "tie", ...rules.data.rules.side_bets];
  for (const { name, data } of named(events, "table.bet_placed", "table.stake_returned")) {
    const { customer, spot, amount, debit, credit } = data;
    const placed = name === "table.bet_placed";
    const accounts = [`stack:${table}:${customer}`, `wager:${table}:${customer}`];
    const proper = same(placed ? [debit, credit] : [credit, debit], accounts) && amount > 0n;
    must(
      proper && data.coup === id && offered.includes(spot),
      `A bet of ${customer} is not valid.`,
    );
    addTo(stakes, JSON.stringify([customer, spot]), placed ? amount : -amount);
  }
  must(
    [...stakes.values()].every((stake) => stake >= 0n),
    "More was returned than was staked.",
  );
  return [...stakes]
    .filter(([, stake]) => stake)
    .map(([key, stake]) => {
      const [customer, spot] = JSON.parse(key);
      return { customer, spot, stake };
    });
}

const TRANSFERS = {
  "table.winnings_paid": "winnings",
  "table.commission_charged": "commission",
  "table.stake_lost": "lost stake",
  "table.stake_returned": "returned stake",
  "table.bet_placed": "bet after the close",
  "table.cagnotte_taken": "cagnotte",
};

function checkTransfers({ table, bank, show }, events, payouts) {
  const due = payouts.flatMap(({ customer, spot, stake, gain, commission }) => {
    const [stack, wager] = [`stack:${table}:${customer}`, `wager:${table}:${customer}`];
    return [
      ["table.winnings_paid", bank, stack, gain],
      ["table.commission_charged", stack, "house:commission", commission],
      gain < 0n
        ? ["table.stake_lost", wager, bank, stake]
        : ["table.stake_returned", wager, stack, stake],
    ].map(([name, debit, credit, amount]) => ({ name, customer, spot, debit, credit, amount }));
  });
  const keyOf = (name, { customer, spot }) => canonical([name, customer, spot]);
  const owed = new Map(
    due.filter((one) => one.amount > 0n).map((one) => [keyOf(one.name, one), one]),
  );
  const wrong = (name, { customer, spot }, recorded, right) => `${customer}’s ${TRANSFERS[name]} \
on ${words(spot ?? "the coup")}: the record has ${show(recorded)}, where the rules give ${show(right)}.`;
  for (const { name, data } of named(events, ...Object.keys(TRANSFERS))) {
    const { debit, credit, amount = 0n } = owed.get(keyOf(name, data)) ?? {};
    must(amount === data.amount, wrong(name, data, data.amount, amount));
    const rightAccounts = debit === data.debit && credit === data.credit;
    must(rightAccounts, `${data.customer}’s ${TRANSFERS[name]} moved between the wrong accounts.`);
    owed.delete(keyOf(name, data));
  }
  for (const one of owed.values()) must(false, wrong(one.name, one, 0n, one.amount));
}

function checkPuntoBanco(coup) {
  const { play, end, opened, bank } = coup;
  const close = play.findIndex(({ name }) =>
    ["table.bets_closed", "table.void_declared"].includes(name),
  );
  must(close >= 0, "The bets were never closed.");
  const [betting, dealing] = [play.slice(0, close), play.slice(close)];
  const early = named(betting, "table.card_dealt", "table.cagnotte_taken", ...SETTLING);
  must(!early.length, "A card was dealt, or a bet settled, before the bets closed.");
  const stakes = stakesAfter(coup, betting);
  const summary = "The coup’s summary is not what its cards and bets give.";
  if (end.name === "table.coup_voided") {
    must(named(play, "table.void_declared").length, "The coup was never declared void.");
    checkTransfers(
      coup,
      dealing,
      stakes.map((one) => ({ ...one, gain: 0n, commission: 0n })),
    );
    must(
      sameInAnyOrder(
        end.data.wagers,
        stakes.map((one) => ({ ...one, net: 0n })),
      ),
      summary,
    );
    return;
  }
  const cards = dealtCards(coup);
  const { settlement, payouts } = settle(coup.rules.data.rules, cards, stakes);
  must(same(cards, settlement.cards), "The cards were not drawn as the rules say.");
  const outcome = ({ totals, results }) => [totals, results];
  const decided = [...named(play, "table.coup_decided"), end].map(({ data }) => outcome(data));
  must(same(decided, Array(2).fill(outcome(settlement))), "The result is not what the cards give.");
  checkTransfers(coup, dealing, payouts);
  const after = opened.bank + bankChange(play.slice(0, play.indexOf(end)), bank);
  const before = after + sum(payouts.map(({ gain }) => gain));
  const { wagers, levy, bank_before, bank_after } = end.data;
  must(sameInAnyOrder(wagers, settlement.wagers), summary);
  must(same([levy, bank_before, bank_after], [settlement.levy, before, after]), summary);
}
