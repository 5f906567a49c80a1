// Outcomes, bytes and JSON. The other scripts follow this one in a single module.

/** Ends the check. The verdict is "fails", "unknown", "day_pack", "no_pack" or "bad_input". */
class Stop extends Error {
  constructor(verdict, message) {
    super(message);
    this.verdict = verdict;
  }
}

const noPack = (why) => new Stop("no_pack", `${why}. Ask for the pack to be sent again.`);
const unknown = (what) =>
  new Stop("unknown", `This page does not know ${what}. Use a newer page, or the full check.`);

function must(holds, otherwise) {
  if (!holds) throw new Stop("fails", otherwise);
}

const utf8 = (text) => new TextEncoder().encode(text);
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const fromHex = (text) => Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));
const viewOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0n);
const ascending = (a, b) => (a < b ? -1 : a > b ? 1 : 0);

/** No bytes, unless the text is standard base64 with its padding. */
function fromBase64(text) {
  try {
    const binary = atob(text);
    return Uint8Array.from(btoa(binary) === text ? binary : "", (byte) => byte.charCodeAt(0));
  } catch {
    return new Uint8Array();
  }
}

function join(...parts) {
  const whole = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

const bigEndian = (number, bytes) => fromHex(number.toString(16).padStart(2 * bytes, "0"));

/** Each field, as text or bytes, after its length in four bytes. */
function framed(...fields) {
  const parts = fields.map((field) => (field instanceof Uint8Array ? field : utf8(`${field}`)));
  return join(...parts.flatMap((part) => [bigEndian(part.length, 4), part]));
}

async function sha256(...parts) {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", join(...parts)));
}

/** Every whole number becomes a BigInt, from its digits: JSON.parse rounds those above 2^53. */
function parseJson(text) {
  return JSON.parse(text, (_, value, context) => {
    if (!Number.isInteger(value)) return value;
    if (!context && !Number.isSafeInteger(value)) {
      throw new Stop("unknown", "This browser cannot read such large amounts. Use a newer one.");
    }
    return BigInt(context?.source ?? value);
  });
}

/** Text that is equal for equal values, whatever the order of an object's members. */
function canonical(value) {
  if (typeof value === "bigint") return `${value}`;
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  return `{${Object.keys(value)
    .sort()
    .map((key) => canonical([key, value[key]]))}}`;
}

const same = (a, b) => canonical(a) === canonical(b);
const sameInAnyOrder = (a, b) => same(a.map(canonical).sort(), b.map(canonical).sort());

function addTo(totals, key, amount) {
  totals.set(key, (totals.get(key) ?? 0n) + amount);
}

/** Minor units as people write them: −1,250.00. */
function money(amount, digits) {
  const size = amount < 0n ? -amount : amount;
  const unit = 10n ** digits;
  const fraction = digits ? `.${`${size % unit}`.padStart(Number(digits), "0")}` : "";
  return `${amount < 0n ? "−" : ""}${(size / unit).toLocaleString("en")}${fraction}`;
}
