// The whole check. Each stage reads only what the stages before it have proved.

async function runChecks(report, file, keyText, witnessText) {
  const [keys, policy] = [await readVenueKeys(keyText), await readPolicy(witnessText)];
  const pack = await openPack(file, keys);
  const checkpoint = await openCheckpoint(pack, keys);
  report.holds.push(["Signatures", "The holder of this key signed these files, unchanged."]);
  const events = await provedEvents(pack, checkpoint);
  report.holds.push([
    "Proofs",
    `All ${events.length} events are in the log that the venue signed.`,
  ]);

  const coup = findCoup(pack, events);
  requireKnownRules(coup.rules.data.rules);
  checkCards(coup);
  report.drawing = drawCoup(coup, asPlayed(coup), correctionsOf(coup));
  checkLinks(coup);
  checkPositions(coup);
  checkBank(coup);
  report.holds.push([
    "No gaps",
    "No event or card is missing since the coup before, and the bank agrees.",
  ]);
  const isPuntoBanco = coup.opened.game === "punto_banco";
  if (isPuntoBanco) {
    checkPuntoBanco(coup);
    report.holds.push(
      coup.end.name === "table.coup_voided"
        ? ["Stakes", "The coup was void, and every stake was returned."]
        : ["Draws and payouts", "The draws, the result and every payout follow the table’s rules."],
    );
  }
  await checkShuffle(coup, report);
  checkCorrections(coup, report);
  checkMispays(coup, report);
  await checkWitnesses(checkpoint, policy, report);
  if (isPuntoBanco) return ["passes", "Every check that this page makes holds."];
  return [
    "partly",
    `This page does not know how ${words(coup.opened.game)} is played. Only the \
full check can tell whether the draws and payouts are right.`,
  ];
}

/** Never throws. No error, foreseen or not, can leave a verdict of "passes". */
async function check(file, keyText, witnessText) {
  const report = { holds: [], open: [], drawing: null };
  try {
    await crypto.subtle.generateKey("Ed25519", false, ["sign"]);
  } catch {
    const message = "Open this page from a file, in Chrome 137, Firefox 129, Safari 17 or later.";
    return { ...report, verdict: "unknown", message };
  }
  try {
    [report.verdict, report.message] = await runChecks(report, file, keyText, witnessText);
  } catch (error) {
    const unforeseen = `This page cannot make sense of the pack (${error.message}). Use the full check.`;
    report.verdict = error instanceof Stop ? error.verdict : "unknown";
    report.message = error instanceof Stop ? error.message : unforeseen;
  }
  return report;
}
