// Keys and signed notes. See "Notes and keys" in docs/reference/sealing.md.

const LONGEST_NOTE = 200_000;
const [SIGNING, COSIGNING] = [1, 4];

const linesOf = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => line.trim());
const keyId = async (name, type, bytes) =>
  hex((await sha256(utf8(`${name}\n`), [type], bytes)).subarray(0, 4));

/** A key written as NAME+ID+BASE64, or null if it is garbled or of none of these types. */
async function readKey(text, types) {
  const [, name, id, encoded] = /^([^\s+]+)\+([0-9a-f]{8})\+(\S+)$/.exec(text) ?? [];
  const data = fromBase64(encoded ?? "");
  if (data.length !== 33 || !types.includes(data[0])) return null;
  const bytes = data.subarray(1);
  const ids = await Promise.all(types.map((type) => keyId(name, type, bytes)));
  return ids.includes(id) ? { name, id, bytes } : null;
}

async function readVenueKeys(text) {
  if (text.length > LONGEST_NOTE) throw new Stop("bad_input", "The venue’s key is too long.");
  const keys = [];
  for (const [index, line] of linesOf(text).entries()) {
    if (!line) continue;
    keys.push(await readKey(line, [SIGNING]));
    if (!keys.at(-1)) {
      const advice = "A key is one line that starts with “croupier/”. Copy all of it.";
      throw new Stop("bad_input", `Line ${index + 1} of the venue’s key is not a key. ${advice}`);
    }
  }
  return keys;
}

function splitNote(text, what) {
  const whole = linesOf(text).join("\n");
  const gap = whole.lastIndexOf("\n\n");
  must(gap >= 0 && !/[\x00-\x09\x0b-\x1f]/.test(whole), `${what} is not a signed note.`);
  const signatures = [...new Set(whole.slice(gap + 2).split("\n"))].map((line) => {
    const [, name, encoded] = /^— ([^\s+]+) (\S+)$/.exec(line) ?? [];
    const data = fromBase64(encoded ?? "");
    must(data.length > 4, `${what} has a line that is not a signature.`);
    return { name, id: hex(data.subarray(0, 4)), bytes: data.subarray(4) };
  });
  return { what, body: whole.slice(0, gap + 1), signatures };
}

const signaturesBy = (note, { name, id }) =>
  note.signatures.filter((signature) => signature.name === name && signature.id === id);

async function verifies(key, signature, text) {
  const imported = await crypto.subtle.importKey("raw", key.bytes, "Ed25519", false, ["verify"]);
  return crypto.subtle.verify("Ed25519", imported, signature, utf8(text));
}

/** Whether a key of this name signed the note. A false signature by such a key fails the pack. */
async function isSigned(note, keys, name) {
  let signed = false;
  for (const key of keys.filter((key) => key.name === name)) {
    for (const { bytes } of signaturesBy(note, key)) {
      signed = await verifies(key, bytes, note.body);
      must(signed, `${note.what} does not match its signature: it was altered.`);
    }
  }
  return signed;
}
