// Witnesses' cosignatures and policies: C2SP's tlog-cosignature and tlog-policy.

/** A policy, or null for no text. Bare keys, one a line, ask for any one of those witnesses. */
async function readPolicy(text) {
  const bad = (why) => new Stop("bad_input", `The witnesses cannot be read: ${why}.`);
  if (text.length > LONGEST_NOTE) throw bad("the text is too long");
  const lines = linesOf(text)
    .map((line, index) => ({
      number: index + 1,
      words: line.replace(/(^|\s)#.*/, "").match(/\S+/g),
    }))
    .filter(({ words }) => words);
  if (!text.trim()) return null;
  const bare = lines.length > 0 && lines.every(({ words }) => words.length === 1);
  const policy = { bare, logs: [], witnesses: [], quorum: undefined };
  const [defined, grouped] = [new Map(), new Set()];

  for (const { number, words } of lines) {
    const [kind, name, ...rest] = bare ? ["witness", words[0], words[0]] : words;
    const need = (holds, why) => {
      if (!holds) throw bad(`line ${number} ${why}`);
      return holds;
    };
    const lookUp = (member) => need(defined.get(member), `uses “${member}” before it is defined`);
    if (kind === "witness" || kind === "group") {
      need(name !== "none" && !defined.has(name), "repeats a name");
    }
    if (kind === "log" && rest.length <= 1) {
      policy.logs.push(need(await readKey(name, [SIGNING]), "has no whole key"));
    } else if (kind === "witness" && rest.length <= 2) {
      const key = need(await readKey(rest[0], [SIGNING, COSIGNING]), "has no whole key");
      need(!policy.witnesses.some(({ bytes }) => hex(bytes) === hex(key.bytes)), "repeats a key");
      // Some witnesses publish a signing key, but a cosignature always has the cosigning id.
      defined.set(name, { ...key, id: await keyId(key.name, COSIGNING, key.bytes) });
      policy.witnesses.push(defined.get(name));
    } else if (kind === "group") {
      const [count, ...members] = rest;
      const needed = count === "all" ? members.length : count === "any" ? 1 : Number(count);
      need(Number.isInteger(needed) && needed >= 1 && needed <= members.length, "has a bad count");
      for (const member of members) {
        need(!grouped.has(member), `counts “${member}” a second time`);
        grouped.add(member);
      }
      defined.set(name, { needed, members: members.map(lookUp) });
    } else {
      need(kind === "quorum" && name && !rest.length, "is not a line of a policy");
      need(policy.quorum === undefined, "is a second quorum");
      policy.quorum = name === "none" ? null : lookUp(name);
    }
  }
  if (bare) policy.quorum = { needed: 1, members: policy.witnesses };
  if (policy.quorum === undefined) throw bad("the policy has no quorum line");
  return policy;
}

/** The end of the year 9999. */
const LAST_SECOND = 253_402_300_799n;

/** When each witness first cosigned, in POSIX seconds. A false cosignature counts for nothing. */
async function cosigningTimes(note, witnesses) {
  const times = new Map();
  for (const witness of witnesses) {
    for (const { bytes } of signaturesBy(note, witness)) {
      if (bytes.length !== 72) continue;
      const time = viewOf(bytes).getBigUint64(0);
      const message = `cosignature/v1\ntime ${time}\n${note.body}`;
      const isGood = await verifies(witness, bytes.subarray(8), message);
      if (!isGood || time === 0n || time > LAST_SECOND) continue;
      if (!times.has(witness) || time < times.get(witness)) times.set(witness, time);
    }
  }
  return times;
}

/** When a witness had cosigned, or enough of a group had. Undefined if that never happened. */
function timeOf(party, times) {
  if (party.members && !times.has(party)) {
    const met = party.members.map((one) => timeOf(one, times)).filter((time) => time !== undefined);
    times.set(party, met.sort(ascending)[party.needed - 1]);
  }
  return times.get(party);
}

async function checkWitnesses({ note, origin, epoch, venueId }, policy, report) {
  if (epoch > 1) {
    report.open.push(`The venue has recorded a loss of events, and began its log again \
(epoch ${epoch}). Ask its regulator what was lost.`);
  }
  // Witnesses start afresh with each epoch, so a policy must accept a later one by name.
  if (policy && !policy.bare && (epoch > 1 || policy.logs.some(({ name }) => name === origin))) {
    must(
      await isSigned(note, policy.logs, origin),
      `The policy has no log line whose key signed for ${origin}.`,
    );
  }
  if (!policy?.quorum) {
    const others = note.signatures.filter(({ name }) => !name.startsWith(`croupier/${venueId}`));
    const names = [...new Set(others.map(({ name }) => name))].join(", ");
    report.open.push(
      names
        ? `The pack has cosignatures in the name of ${names}. Give witnesses’ keys to check them.`
        : "No outside witness has cosigned this pack, so the venue could have rewritten its log.",
    );
    return;
  }
  const times = await cosigningTimes(note, policy.witnesses);
  const names = [...times.keys()].map(({ name }) => name).join(", ");
  const time = timeOf(policy.quorum, times);
  must(time !== undefined, `Too few of your witnesses cosigned this pack (${names || "none"}).`);
  const when = new Date(Number(time) * 1000).toISOString().slice(0, 19).replace("T", " ");
  report.holds.push(["Witnesses", `Cosigned by ${names}. These events existed by ${when} UTC.`]);
}
