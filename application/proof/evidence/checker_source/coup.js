// Finding a coup among the events, and that none is missing: checks 4 to 7 of the evidence guide.

const ENDS = ["table.coup_settled", "table.coup_voided"];
const RULES = ["table.opened", "table.rules_changed"];
const SHOES = ["table.shoe_shuffled", "table.shoe_loaded"];
const CARDS_TAKEN = ["table.card_dealt", "table.card_burned"];
const SETTLING = ["table.winnings_paid", "table.stake_lost", "table.commission_charged"];

const named = (events, ...names) => events.filter(({ name }) => names.includes(name));

/** The events by stream and version. */
class Streams {
  #streams = new Map();

  constructor(events) {
    const setAside = named(events, "quarantine.row_quarantined").map(({ data }) => ({
      stream: data.stream,
      version: data.version,
      after: data.after,
    }));
    for (const event of [...events, ...setAside].sort((a, b) => ascending(a.version, b.version))) {
      const { stream, version } = event;
      if (!this.#streams.has(stream)) this.#streams.set(stream, new Map());
      must(
        !this.#streams.get(stream).has(version),
        `Version ${version} of ${stream} is there twice.`,
      );
      this.#streams.get(stream).set(version, event);
    }
  }

  #entries(stream) {
    return [...(this.#streams.get(stream)?.values() ?? [])];
  }

  all(stream) {
    return this.#entries(stream).filter(({ name }) => name);
  }

  at(stream, version, names) {
    const event = this.#streams.get(stream)?.get(version);
    must(names.includes(event?.name), `Version ${version} of ${stream} is missing from the pack.`);
    return event;
  }

  /** The events from one version to another. Only a quarantine can account for a hole. */
  unbroken(stream, first, last) {
    const found = this.#entries(stream).filter(
      ({ version }) => version >= first && version <= last,
    );
    let due = first;
    for (const { version, after } of found) {
      if (version === due || after === due - 1n) due = version + 1n;
    }
    must(due > last, `Version ${due} of ${stream} is missing from the pack.`);
    return found.filter(({ name }) => name);
  }
}

/** Each event's part comes from its content, never from its place in the file. */
function findCoup({ coup: id, venueId }, events) {
  const streams = new Streams(events);
  const [table] = id.split("-");
  const stream = `table:${table}`;
  const all = streams.all(stream);
  const only = (what, names) => {
    const found = named(all, ...names).filter(({ data }) => data.coup === id);
    must(found.length === 1, `The pack must hold one ${what} of ${id}, not ${found.length}.`);
    return found[0];
  };
  const [opening, end] = [only("opening", ["table.coup_opened"]), only("end", ENDS)];
  const opened = opening.data;
  const inOrder = opened.previous_end < opening.version && opening.version < end.version;
  must(inOrder, `The opening and the end of ${id} are out of order.`);
  must(id === `${table}-${opened.shoe}-${opened.number}`, `${id} names another shoe or number.`);
  const venue = streams.at("venue:main", 1n, ["venue.created"]).data;
  must(venue.venue_id === venueId, "The venue’s first event is another venue’s.");
  const shoe = streams.at(stream, opened.shoe_version, SHOES);
  const [decks, digits] = [shoe.data.decks, venue.currency_digits];
  must(decks >= 1n && decks <= 12n && digits >= 0n && digits <= 18n, "No table has such values.");
  const last = all.findLast(({ command }) => command === end.command);
  return {
    id,
    table,
    venue,
    streams,
    opening,
    opened,
    end,
    shoe,
    rules: streams.at(stream, opened.rules_version, RULES),
    previous: opened.previous_end ? streams.at(stream, opened.previous_end, ENDS) : null,
    before: all.filter(({ version }) => version < opening.version),
    prelude: streams.unbroken(stream, opened.previous_end + 1n, opening.version - 1n),
    play: streams.unbroken(stream, opening.version, last.version),
    ofShoe: all.filter(({ data }) => data.shoe === opened.shoe),
    bank: `bank:${table}:${opened.tenure}`,
    show: (amount) => money(amount, digits),
  };
}

function checkLinks({ table, opening, opened, previous, prelude, before, rules, shoe, ofShoe }) {
  const follows =
    opened.number === 1n
      ? opened.shoe_version > opened.previous_end
      : previous?.data.coup === `${table}-${opened.shoe}-${opened.number - 1n}`;
  const between = named(prelude, "table.coup_opened", ...ENDS);
  must(follows && !between.length, "The events do not start at the end of the coup before.");
  const inForce = named(before, ...RULES).at(-1) === rules && rules.data.rules.game === opened.game;
  must(inForce, "The coup names rules that were not in force.");
  const onTable = named(before, ...SHOES).at(-1) === shoe && shoe.data.shoe === opened.shoe;
  must(onTable, "The coup names a shoe that was not on the table.");
  const cuts = named(ofShoe, "table.shoe_cut").filter(({ version }) => version < opening.version);
  const agrees = same(
    cuts.map(({ data }) => data.cards),
    opened.cut === null ? [] : [opened.cut],
  );
  must(agrees, "The cut that the coup names is not the shoe’s recorded cut.");
}

const previousCards = ({ previous, opened }) => (opened.number > 1n ? previous.data.cards : []);

function checkPositions(coup) {
  const taken = named(coup.ofShoe, ...CARDS_TAKEN);
  let due = (previousCards(coup).at(-1)?.position ?? 0n) + 1n;
  if (due === 1n && taken[0]?.version < coup.opened.previous_end) due = taken[0].data.position;
  for (const event of coup.ofShoe.filter((one) => one === coup.opening || taken.includes(one))) {
    const at = event === coup.opening ? event.data.next_position : event.data.position;
    must(at === due, `The shoe is at position ${at}, where ${due} is next.`);
    if (event !== coup.opening) due++;
  }
}

/** The cards as they were dealt. One that was never turned over has no face. */
function dealtCards({ id, play, opened }) {
  const cards = [];
  for (const { name, data } of named(play, "table.card_dealt", "table.card_shown")) {
    const { position, hand, card } = data;
    must(data.coup === id, `The card at position ${position} names another coup.`);
    if (name === "table.card_dealt") {
      must(data.shoe === opened.shoe, `The card at position ${position} is from another shoe.`);
      cards.push({ position, hand, card });
    } else {
      const hidden = cards.find((one) => same(one, { position, hand, card: null }));
      must(hidden, `The card shown at position ${position} was not face down in that hand.`);
      hidden.card = card;
    }
  }
  return cards;
}

function checkCards(coup) {
  const seen = dealtCards(coup).filter(({ card }) => card !== null);
  must(
    seen.every(({ card }) => /^[A2-9TJQK][cdhs]$/.test(card)),
    "A card has no known face.",
  );
  must(same(seen, coup.end.data.cards), "The coup’s summary lists other cards than were dealt.");
}

/** What these events of a table moved into or out of a bank. */
function bankMovements(events, bank) {
  return events
    .filter(({ data }) => data.debit === bank || data.credit === bank)
    .map(({ data }) => [data.transfer, data.credit === bank ? data.amount : -data.amount]);
}

const bankChange = (events, bank) => sum(bankMovements(events, bank).map(([, change]) => change));

function checkBank({ streams, opened, previous, prelude, play, bank, show }) {
  const { banker, seat } = streams.at(bank, 1n, ["bank.opened"]).data;
  must(banker === opened.banker && seat === opened.banker_seat, "The bank is another banker’s.");
  const run = [...prelude, ...play];
  const accounts = new Set([bank, ...run.flatMap(({ data }) => [data.debit, data.credit])]);
  for (const stream of [...accounts].filter((account) => account?.startsWith("bank:"))) {
    const moved = named(streams.all(stream), "bank.moved");
    if (moved.length) streams.unbroken(stream, moved[0].version, moved.at(-1).version);
    const recorded = moved.map(({ data }) => [data.transfer, data.change]);
    must(same(recorded, bankMovements(run, stream)), "The bank’s record differs from the table’s.");
  }
  const carried = previous && !named(prelude, "table.tenure_begun").length;
  const left = carried ? (previous.data.bank_after ?? previous.data.bank_before) : 0n;
  const due = left + bankChange(prelude, bank);
  must(
    due === opened.bank,
    `The coup opens with a bank of ${show(opened.bank)}, not ${show(due)}.`,
  );
}

/** How the coup ended, with nets and levy summed from its transfers. */
function asPlayed({ play, end }) {
  const nets = new Map();
  for (const { name, data } of named(play, ...SETTLING)) {
    const key = canonical([data.customer, data.spot]);
    addTo(nets, key, name === "table.winnings_paid" ? data.amount : -data.amount);
  }
  const levies = named(play, "table.commission_charged", "table.cagnotte_taken");
  const { cards, totals = {}, results = {}, wagers } = end.data;
  return {
    void: end.name === "table.coup_voided",
    cards,
    totals,
    results,
    wagers: wagers.map((w) => ({ ...w, net: nets.get(canonical([w.customer, w.spot])) ?? 0n })),
    levy: sum(levies.map(({ data }) => data.amount)),
  };
}
