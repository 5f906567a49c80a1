// Corrections of a coup: check 10 of docs/guides/evidence.md.

function voided({ cards, wagers }) {
  const unpaid = wagers.map((wager) => ({ ...wager, net: 0n }));
  return { void: true, cards, totals: {}, results: {}, wagers: unpaid, levy: 0n };
}

/** Where people choose the draws, only the cards are checked. The full check judges the payouts. */
function readAgain({ shoe, end }, faces, recorded) {
  must(shoe.name === "table.shoe_loaded", "In this game only a physical coup is settled again.");
  const cards = end.data.cards.map((dealt, index) => ({ ...dealt, card: faces[index] }));
  return { ...recorded, void: false, cards };
}

function resettled(coup, now, faces, recorded) {
  if (coup.opened.game !== "punto_banco") return readAgain(coup, faces, recorded);
  const unchanged = same(
    faces,
    now.cards.map(({ card }) => card),
  );
  must(unchanged || coup.shoe.name === "table.shoe_loaded", "A committed shoe’s card was changed.");
  const positions = coup.end.data.cards.map(({ position }) => position);
  while (positions.length < faces.length) positions.push(positions.at(-1) + 1n);
  const cards = faces.map((card, index) => ({ position: positions[index], card }));
  return settle(coup.rules.data.rules, cards, now.wagers).settlement;
}

const asChanges = (gains) =>
  [...gains].filter(([, amount]) => amount).map(([party, amount]) => ({ party, amount }));

/** Whoever banked the coup bears what the customers and the levy gain. */
function changesBetween(was, now, banker) {
  const gains = new Map();
  for (const { customer, net } of was.wagers) addTo(gains, customer, -net);
  for (const { customer, net } of now.wagers) addTo(gains, customer, net);
  addTo(gains, banker === "house" ? "house:commission" : "house:cagnotte", now.levy - was.levy);
  addTo(gains, banker === "house" ? "house:corrections" : banker, -sum([...gains.values()]));
  return asChanges(gains);
}

function changesPosted(postings) {
  const gains = new Map();
  for (const { data } of postings) {
    // A guest is paid, or collected from, in chips.
    const party = (account) =>
      account === "chips:outstanding" && data.customer?.startsWith("G")
        ? data.customer
        : account.replace(/^(account|debt):/, "");
    addTo(gains, party(data.credit), data.amount);
    addTo(gains, party(data.debit), -data.amount);
  }
  return asChanges(gains);
}

/** The corrections that were applied, oldest first. */
const correctionsOf = ({ id, streams }) =>
  named(streams.all(`corrections:${id}`), "corrections.coup_corrected");

function checkCorrections(coup, report) {
  const { id, table, opened, streams } = coup;
  const stream = `corrections:${id}`;
  const own = streams.unbroken(stream, 1n, streams.all(stream).at(-1)?.version ?? 0n);
  const events = [...streams.all(`corrections:${table}-${opened.shoe}`), ...own];
  const partsOf = (correction, ...names) =>
    named(events, ...names).filter(({ data }) => data.correction === correction);

  // The coup as played, and then as each correction that has not been undone left it.
  const standing = [{ settlement: asPlayed(coup) }];
  for (const { actor, command, data } of correctionsOf(coup)) {
    const { correction, settlement, changes, undoes = null } = data;
    const now = standing.at(-1).settlement;
    const [request] = partsOf(correction, "corrections.requested");
    const approved = partsOf(correction, "corrections.approved").some(
      (one) => one.command === command,
    );
    must(undoes || !now.void, `Correction ${correction} corrects a coup that had paid nothing.`);
    must(
      request && approved && request.actor !== actor,
      `Correction ${correction} was not asked for by one person and approved by another.`,
    );
    const { action, cards } = request.data;
    if (!["void", "unwind", "resettle", "undo"].includes(action)) {
      throw unknown(`the correction ${action}`);
    }
    let due;
    if (action === "undo" || undoes) {
      must(
        action === "undo" && undoes === request.data.undoes && undoes === standing.pop().correction,
        `Correction ${correction} does not undo the latest correction that stood.`,
      );
      due = standing.at(-1).settlement;
    } else {
      due = action === "resettle" ? resettled(coup, now, cards, settlement) : voided(now);
      standing.push({ correction, settlement });
    }
    must(
      same(settlement, due) && sameInAnyOrder(changes, changesBetween(now, due, opened.banker)),
      `Correction ${correction} does not come to what the rules give.`,
    );
    const posted = changesPosted(partsOf(correction, "corrections.correction_posted"));
    must(sameInAnyOrder(changes, posted), `Correction ${correction} does not match its transfers.`);
  }

  const applied = new Set(correctionsOf(coup).map(({ data }) => data.correction));
  for (const {
    stream: from,
    name,
    data: { correction },
  } of events) {
    if (applied.has(correction)) continue;
    must(
      from === stream && ["corrections.requested", "corrections.rejected"].includes(name),
      `The pack holds part of correction ${correction}, but not what it did to the coup.`,
    );
    if (!partsOf(correction, "corrections.rejected").length) {
      report.open.push(`Correction ${correction} was asked for, and the pack shows no decision.`);
    }
  }
  if (applied.size) {
    report.holds.push(["Corrections", "Each was approved by a second person, and adds up."]);
  }
}
