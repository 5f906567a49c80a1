// Mispays: what the dealer really paid, against what the coup's own transfers gave.

function checkMispays(coup, report) {
  const { id, streams, show } = coup;
  const stream = `mispays:${id}`;
  const own = streams.unbroken(stream, 1n, streams.all(stream).at(-1)?.version ?? 0n);
  const latest = new Map();
  for (const { name, data } of named(own, "mispays.recorded", "mispays.status_changed")) {
    const { customer } = data;
    must(data.coup === id, `A mispay of ${customer} names another coup.`);
    if (name === "mispays.recorded") {
      const { void: isVoid, wagers } = asPlayed(coup);
      const nets = wagers.filter((one) => one.customer === customer).map(({ net }) => net);
      const agrees = !isVoid && nets.length && sum(nets) === data.owed;
      must(agrees, `The mispay of ${customer} misstates what they were owed.`);
      latest.set(customer, { ...data, status: "open" });
    } else {
      must(latest.has(customer), `The mispay of ${customer} was never recorded.`);
      latest.get(customer).status = data.status;
    }
  }
  for (const { customer, owed, paid, status } of latest.values()) {
    report.open.push(`${customer} was owed ${show(owed)} and paid ${show(paid)}, a difference of \
${show(owed - paid)}: ${status.replace("_", " ")}. Only a check of the whole log or day covers the transfers.`);
  }
}
