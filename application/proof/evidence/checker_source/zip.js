// Reading a zip that nobody vouches for. See "Limits" in docs/guides/evidence.md.

const MOST_PACKED = 64 * 2 ** 20;
const MOST_UNPACKED = 256 * 2 ** 20;
const MOST_ENTRIES = 32;
const [STORED, DEFLATED] = [0, 8];

const slice = async (file, start, length) =>
  new Uint8Array(await file.slice(start, start + length).arrayBuffer());

/** The zip's directory. Only the end of the file is read. */
async function readDirectory(file) {
  const notWhole = noPack("It is not a whole zip file");
  const tailStart = Math.max(0, file.size - 22 - 0xffff);
  const tail = viewOf(await slice(file, tailStart, file.size));
  let end = tail.byteLength - 22;
  while (end >= 0 && tail.getUint32(end, true) !== 0x06054b50) end--;
  if (end < 0) throw notWhole;
  const count = tail.getUint16(end + 10, true);
  const [length, start] = [tail.getUint32(end + 12, true), tail.getUint32(end + 16, true)];
  if (count > MOST_ENTRIES) throw noPack(`It has more than ${MOST_ENTRIES} entries`);
  if (start + length !== tailStart + end || length > MOST_PACKED) throw notWhole;

  const bytes = await slice(file, start, length);
  const view = viewOf(bytes);
  const entries = [];
  let at = 0;
  const short = (offset) => view.getUint16(at + offset, true);
  const long = (offset) => view.getUint32(at + offset, true);
  while (entries.length < count) {
    if (at + 46 > length || long(0) !== 0x02014b50) throw notWhole;
    entries.push({
      rawName: bytes.subarray(at + 46, at + 46 + short(28)),
      encrypted: short(8) & 1,
      method: short(10),
      checksum: long(16),
      packed: long(20),
      size: long(24),
      isLink: (short(40) & 0o170000) === 0o120000,
      start: long(42),
    });
    at += 46 + short(28) + short(30) + short(32);
  }
  if (at !== length) throw notWhole;
  return entries;
}

/** The entry's folders and name. Null for a folder, and for the files that macOS adds. */
function pathOf(entry) {
  const name = new TextDecoder().decode(entry.rawName).replaceAll("\\", "/");
  const path = name.split("/").filter((part) => part && part !== ".");
  if (/^\/|:|\p{C}/u.test(name) || path.includes("..") || !name || name.length > 255) {
    throw noPack(`An entry has the unsafe name ${JSON.stringify(name.slice(0, 60))}`);
  }
  if (entry.isLink) throw noPack(`${name} is a link`);
  if (entry.encrypted) throw noPack(`${name} is encrypted`);
  if (![STORED, DEFLATED].includes(entry.method)) {
    throw noPack(`${name} is compressed by a method other than deflate`);
  }
  if (!path.length || (name.endsWith("/") && !entry.size)) return null;
  const last = path.at(-1);
  return last === ".DS_Store" || (path[0] === "__MACOSX" && last.startsWith("._")) ? null : path;
}

/** The files by name, without any folder that encloses them all. */
function filesOf(entries) {
  const files = entries.map((entry) => ({ ...entry, path: pathOf(entry) })).filter((f) => f.path);
  let depth = Math.min(...files.map(({ path }) => path.length - 1));
  if (new Set(files.map(({ path }) => path.slice(0, depth).join("/"))).size > 1) depth = 0;
  const named = files.map((file) => ({ ...file, name: file.path.slice(depth).join("/") }));
  if (new Set(named.map(({ name }) => name.toLowerCase())).size < named.length) {
    throw noPack("Two of its entries have the same name");
  }
  return new Map(named.map((file) => [file.name, file]));
}

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});
const crc32 = (bytes) =>
  ~bytes.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 0xff] ^ (crc >>> 8), ~0) >>> 0;

async function readEntry(file, entry, most = MOST_UNPACKED) {
  if (entry.size > most) {
    throw noPack(`${entry.name} is larger than ${most.toLocaleString("en")} bytes`);
  }
  const content = new Uint8Array(entry.size);
  try {
    const header = await slice(file, entry.start, 30 + entry.rawName.length);
    const view = viewOf(header);
    const start = entry.start + 30 + view.getUint16(26, true) + view.getUint16(28, true);
    let stream = file.slice(start, start + entry.packed).stream();
    if (entry.method === DEFLATED) {
      stream = stream.pipeThrough(new DecompressionStream("deflate-raw"));
    }
    const reader = stream.getReader();
    let length = 0;
    for (let chunk; !(chunk = await reader.read()).done; length += chunk.value.length) {
      content.set(chunk.value, length); // Throws as soon as the entry outgrows its declared size.
    }
    const whole = length === entry.size && crc32(content) === entry.checksum;
    if (whole && hex(header.subarray(30)) === hex(entry.rawName)) return content;
  } catch {
    // Any failure to read it is damage, which is reported below.
  }
  throw noPack(`${entry.name} is damaged`);
}
