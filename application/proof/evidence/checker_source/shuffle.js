// The committed shoe. See docs/rules/shoe.md.

const SHUFFLE = "croupier-shuffle-v1";

async function shuffled(seed, decks) {
  const deck = [..."cdhs"].flatMap((suit) => [..."A23456789TJQK"].map((rank) => rank + suit));
  const cards = Array(decks).fill(deck).flat();
  const words = [];
  let blocks = 0;
  const nextWord = async () => {
    if (!words.length) {
      const block = viewOf(await sha256(utf8(SHUFFLE), seed, bigEndian(blocks++, 8)));
      for (let at = 0; at < 32; at += 4) words.push(block.getUint32(at));
    }
    return words.shift();
  };
  for (let i = cards.length - 1; i > 0; i--) {
    let word;
    do word = await nextWord();
    while (word >= 2 ** 32 - (2 ** 32 % (i + 1)));
    const j = word % (i + 1);
    [cards[i], cards[j]] = [cards[j], cards[i]];
  }
  return cards;
}

async function checkShuffle(coup, report) {
  const { shoe, decks, method, commitment } = coup.shoe.data;
  const retired = named(coup.ofShoe, "table.shoe_retired")[0]?.data;
  if (coup.shoe.name === "table.shoe_loaded") {
    report.open.push(
      "The shoe was physical. Its cards are as reported, and no shuffle can be proved.",
    );
    return;
  }
  if (method !== SHUFFLE) throw unknown(`the shuffle ${method}`);
  if (!retired) {
    report.open.push(`The shoe’s seed is not revealed yet, so the shuffle proof must wait. Keep \
the commitment ${commitment}, and ask for a new pack once the shoe is retired.`);
    return;
  }
  if (retired.cause === "seed_lost") {
    report.open.push("The shoe was abandoned without its seed, so its shuffle cannot be proved.");
    return;
  }
  const seed = fromHex(/^[0-9a-f]{64}$/.test(retired.seed) ? retired.seed : "");
  const due = await sha256(framed(SHUFFLE, coup.venue.venue_id, coup.table, shoe, decks, seed));
  must(hex(due) === commitment, "The revealed seed is not the one that the venue committed to.");
  const cards = await shuffled(seed, Number(decks));
  const cut = Number(coup.opened.cut);
  const order = [...cards.slice(cut), ...cards.slice(0, cut)];
  const taken = named(coup.ofShoe, ...CARDS_TAKEN).map(({ data }) => data);
  for (const { position, card } of [...previousCards(coup), ...taken, ...dealtCards(coup)]) {
    const held = order[position - 1n] ?? "no card";
    must(!card || card === held, `Position ${position} is recorded as ${card}, but held ${held}.`);
  }
  report.holds.push([
    "The shuffle",
    `The revealed seed gives these cards, and matches the \
commitment ${commitment}. Compare that with the one that you saw when you bet.`,
  ]);
}
