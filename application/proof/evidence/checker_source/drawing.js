// Drawing a coup from its events. Whatever a pack says goes into the page as text, never as markup.

// The variation selector keeps a suit from being drawn as an emoji.
const SUITS = {
  c: ["♣\ufe0e", "clubs"],
  d: ["♦\ufe0e", "diamonds"],
  h: ["♥\ufe0e", "hearts"],
  s: ["♠\ufe0e", "spades"],
};

/** `element("p.quiet", "Words")`. Strings become text nodes, and empty children are left out. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

function words(code) {
  const spaced = code.replaceAll("_", " ");
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

/** A card that the table did not deal to the coup at that position was typed into a correction. */
function drawCard(coup, { position, card }) {
  const [rank, [symbol, suit]] = [card[0].replace("T", "10"), SUITS[card[1]]];
  const face = element(`div.card.${suit}`, element("span", rank), element("span", symbol));
  face.setAttribute("role", "img");
  face.setAttribute("aria-label", `${rank} of ${suit}`);
  const dealt = coup.end.data.cards.some((one) => one.position === position && one.card === card);
  return element(
    "figure",
    face,
    element("figcaption", `position ${position}`, !dealt && [element("br"), "supplied by staff"]),
  );
}

function headline({ results, totals }) {
  const hands = Object.entries(results);
  if (!hands.length) return "Void: nobody gains or loses";
  if (hands.length > 1)
    return hands.map(([hand, result]) => `${words(hand)} ${result}s`).join(", ");
  const [[hand, result]] = hands;
  if (result === "tie") return `Tie at ${totals[hand]}`;
  const [winner, loser] = result === "win" ? [hand, "banker"] : ["banker", hand];
  return `${words(winner)} wins, ${totals[winner]} to ${totals[loser]}`;
}

function drawTable(headings, rows) {
  const row = (tag, cells) =>
    element(
      "tr",
      cells.map((cell) => element(tag, cell)),
    );
  const body = element(
    "tbody",
    rows.map((cells) => row("td", cells)),
  );
  return element("div.scrolls", element("table", element("thead", row("th", headings)), body));
}

const signed = (coup, amount) => (amount > 0n ? "+" : "") + coup.show(amount);

function drawOutcome(coup, label, outcome) {
  const { cards, totals, wagers, levy } = outcome;
  const names = [...new Set(cards.map(({ hand }) => hand))];
  const hands = names
    .sort((a, b) => (a === "banker") - (b === "banker"))
    .map((name) =>
      element(
        "div",
        element("h4", `${words(name)} ${totals[name] ?? ""}`),
        element(
          "div.cards",
          cards.filter(({ hand }) => hand === name).map((card) => drawCard(coup, card)),
        ),
      ),
    );
  const rows = wagers.map((w) => [
    w.customer,
    words(w.spot),
    coup.show(w.stake),
    signed(coup, w.net),
  ]);
  const levyName = coup.opened.game === "punto_banco" ? "Commission" : "Cagnotte";
  return element(
    "div.outcome",
    element(
      "div.felt",
      element("p.label", label),
      element("h3", headline(outcome)),
      element("div.hands", hands),
    ),
    rows.length
      ? drawTable(["Customer", "Bet", "Stake", `Net, ${coup.venue.currency}`], rows)
      : null,
    element(
      "p.quiet",
      rows.length ? `${levyName} to the house: ${coup.show(levy)}.` : "Nobody had a stake.",
    ),
  );
}

function drawCorrection(coup, { time, data }, stands) {
  const undoing = data.undoes ? `, which undid ${data.undoes}` : "";
  const label = `${stands ? "As it stands" : "Earlier"}: correction ${data.correction}${undoing}`;
  const changes = data.changes.map(
    ({ party, amount }) => `${party.replace("house:", "the house’s ")} ${signed(coup, amount)}`,
  );
  const drawing = drawOutcome(coup, label, data.settlement);
  const moved = changes.join("; ") || "no money";
  drawing.append(element("p.quiet", `Corrected on ${inUtc(time)}, which moved: ${moved}.`));
  return drawing;
}

const inUtc = (time) => `${time.slice(0, 10)} at ${time.slice(11, 19)} UTC`;

function drawCoup(coup, played, corrections) {
  const { id, venue, opened, end } = coup;
  return element(
    "section.coup",
    element("h2", `Coup ${id} at `, element("bdi", venue.name)),
    element(
      "p.quiet",
      `${words(opened.game)}, ended on ${inUtc(end.time)}. This is drawn from \
the signed events, and not from the pack’s own page.`,
    ),
    venue.simulation &&
      element("p.notice", "This venue is a simulation, and no record of real play."),
    corrections.length &&
      element("p.notice", "This coup was corrected. How it stands comes first."),
    corrections.toReversed().map((one, index) => drawCorrection(coup, one, index === 0)),
    drawOutcome(coup, "As played", played),
  );
}
