// A pack's manifest, checkpoint and proofs: checks 1 to 3 of docs/guides/evidence.md.

const MOST_LINES = 250_000;
const REQUIRED_FILES = ["checkpoint.txt", "consistency.jsonl", "coup.html", "events.jsonl"];
const MANIFEST = new RegExp(
  "^croupier-evidence-v1\nvenue ([0-9a-f]{32})\ncoup ([A-Z0-9_-]{1,60})\n" +
    "((?:[0-9a-f]{64} [0-9]{1,18} [a-z.]{1,40}\n)*)$",
);
const CHECKPOINT =
  /^(croupier\/([0-9a-f]{32})\/([1-9]\d{0,8}))\n(0|[1-9]\d{0,17})\n(\S+)\n(.+\n)*$/;

const readNote = async (file, entry) =>
  new TextDecoder().decode(await readEntry(file, entry, LONGEST_NOTE));

/** Nothing is inflated here but the manifest, which tells a day pack of any size from a coup's. */
async function openZip(file) {
  const tooLarge = file.size > MOST_PACKED && noPack("It is larger than 64 MiB");
  const entries = await readDirectory(file).catch((error) => Promise.reject(tooLarge || error));
  const files = filesOf(entries);
  if (!files.has("manifest.txt")) throw noPack("It has no manifest.txt");
  const unpacked = entries.reduce((total, { size }) => total + size, 0);
  const excess =
    tooLarge || (unpacked > MOST_UNPACKED && noPack("It unpacks to more than 256 MiB"));
  const manifest = await readNote(file, files.get("manifest.txt")).catch((error) =>
    Promise.reject(excess || error),
  );
  const [label] = manifest.trim().split(/\s/, 1);
  if (label.startsWith("croupier-day-pack-")) {
    throw new Stop("day_pack", "This page checks one coup. Give a day pack to the full check.");
  }
  if (excess) throw excess;
  if (label !== "croupier-evidence-v1") {
    if (/^croupier-evidence-v\d{1,9}$/.test(label)) throw unknown(`the format ${label}`);
    throw noPack("manifest.txt does not start with croupier-evidence-v1");
  }
  return { files, manifest };
}

/** The venue, the coup and the content of each file, if the venue signed exactly these files. */
async function openPack(file, keys) {
  const { files, manifest } = await openZip(file);
  const note = splitNote(manifest, "The pack’s list of files");
  const [, venueId, coup, list] = MANIFEST.exec(note.body) ?? [];
  must(venueId, "The pack’s list of files is not in the form of one.");
  must(
    await isSigned(note, keys, `croupier/${venueId}`),
    "The pack is not signed by this key. The key is another venue’s or out of date, " +
      "or the pack is forged.",
  );
  const listed = [...list.matchAll(/(\S+) (\S+) (\S+)\n/g)];
  const names = listed.map(([, , , name]) => name);
  must(new Set(names).size === names.length, "The pack’s list of files names one twice.");
  for (const name of files.keys()) {
    must(name === "manifest.txt" || names.includes(name), `${name} was added after signing.`);
  }
  for (const name of [...REQUIRED_FILES, ...names]) must(files.has(name), `${name} is missing.`);
  const contents = new Map();
  for (const [, hash, size, name] of listed) {
    const altered = `${name} is not the file that the venue signed: it was altered.`;
    must(files.get(name).size === Number(size), altered);
    const most = name === "checkpoint.txt" ? LONGEST_NOTE : MOST_UNPACKED;
    contents.set(name, await readEntry(file, files.get(name), most));
    must(hex(await sha256(contents.get(name))) === hash, altered);
  }
  return { venueId, coup, contents };
}

async function openCheckpoint({ venueId, contents }, keys) {
  const text = new TextDecoder().decode(contents.get("checkpoint.txt"));
  const note = splitNote(text, "The pack’s checkpoint");
  const [, origin, venue, epoch, size, root] = CHECKPOINT.exec(note.body) ?? [];
  must(venue === venueId, "The pack’s checkpoint is not one of this venue.");
  must(await isSigned(note, keys, `croupier/${venueId}`), "This key did not sign the checkpoint.");
  return {
    note,
    origin,
    venueId,
    epoch: Number(epoch),
    size: BigInt(size),
    root: fromBase64(root),
  };
}

/** RFC 6962: the audit path leads from the leaf to the checkpoint's root. */
async function isIncluded(record, leaf, proof, { size, root }) {
  let [node, index, last] = [await sha256([0], record), leaf, size - 1n];
  for (const step of proof) {
    while (index === last && index > 0n && index % 2n === 0n)
      [index, last] = [index / 2n, last / 2n];
    if (last === 0n) return false;
    node = await (index % 2n ? sha256([1], step, node) : sha256([1], node, step));
    [index, last] = [index / 2n, last / 2n];
  }
  return leaf < size && last === 0n && hex(node) === hex(root);
}

function* eventLines(content) {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const isCount = (value) => typeof value === "bigint" && value >= 0n && value < 2n ** 63n;
  const isName = (value) => typeof value === "string" && /^[!-~]{1,100}$/.test(value);
  for (let start = 0, number = 1; start < content.length; number++) {
    if (number > MOST_LINES) throw noPack("events.jsonl has more than 250,000 lines");
    const end = content.indexOf(10, start) + 1 || content.length;
    let line;
    try {
      const parsed = parseJson(decoder.decode(content.subarray(start, end)));
      const { stream, version, name, body, leaf, proof, event, ...others } = parsed;
      const path = proof.map(fromBase64);
      const isProof = path.length <= 64 && path.every((step) => step.length === 32);
      const typed = [version, leaf, event].every(isCount) && [stream, name].every(isName);
      if (isProof && typed && body.isWellFormed() && !Object.keys(others).length) {
        line = { stream, version, name, body, leaf, path };
      }
    } catch {
      // Reported below, like a line with the wrong members.
    }
    if (!line) throw noPack(`Line ${number} of events.jsonl cannot be read`);
    yield line;
    start = end;
  }
}

/** The pack's events, each proved to be in the log that the checkpoint seals. */
async function provedEvents({ venueId, contents }, checkpoint) {
  const events = [];
  for (const { stream, version, name, body, leaf, path } of eventLines(
    contents.get("events.jsonl"),
  )) {
    const record = framed("croupier-event-v1", venueId, stream, version, name, body);
    must(
      await isIncluded(record, leaf, path, checkpoint),
      `Version ${version} of ${stream} is not in the log that the venue signed.`,
    );
    const { schema, time, actor, command, data } = parseJson(body);
    if (!KNOWN_EVENTS.includes(name)) throw unknown(`the event ${name}`);
    if (schema !== 1n) throw unknown(`schema ${schema} of the event ${name}`);
    events.push({ stream, version, name, time, actor, command, data });
  }
  return events;
}
