// The form, and the result that it shows. The check runs again whenever something is changed.

const HEADLINES = {
  passes: "This pack passes",
  partly: "Checked in part: not the draws or payouts",
  fails: "This pack FAILS",
  unknown: "This pack could not be checked",
  day_pack: "This is a day pack, which was not checked",
  no_pack: "This is not an evidence pack",
  bad_input: "Nothing was checked",
};

const byId = (id) => document.getElementById(id);
let latestRun = 0;

function showResult({ verdict, message, holds = [], open = [], drawing }) {
  const section = (title, items) =>
    items.length && element("section", element("h2", title), element("ul", items));
  const finished = verdict === "passes" || verdict === "partly";
  byId("result").dataset.verdict = verdict;
  byId("result").replaceChildren(
    element(
      "div",
      element(
        "div.verdict",
        HEADLINES[verdict] && element("h2", HEADLINES[verdict]),
        element("p", message),
      ),
      section(
        finished ? "What holds" : "What held before the check stopped",
        holds.map(([name, text]) => element("li.holds", element("b", `${name}. `), text)),
      ),
      section(
        "What this pack leaves open",
        open.map((text) => element("li.open", text)),
      ),
      drawing,
    ),
  );
}

async function update() {
  const run = ++latestRun;
  const [file] = byId("pack").files;
  const [key, witnesses] = [byId("key").value, byId("witnesses").value];
  if (!file || !key.trim()) {
    showResult({
      verdict: "waiting",
      message: file ? "Now give the venue’s key." : "Choose a pack.",
    });
    return;
  }
  showResult({ verdict: "checking", message: "Checking…" });
  const report = await check(file, key, witnesses);
  if (run === latestRun) showResult(report);
}

/** Put a file's text in a box. Windows PowerShell saves text as UTF-16. */
async function load(file, box) {
  const bytes = await slice(file, 0, 4 * LONGEST_NOTE + 1);
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[hex(bytes.subarray(0, 2))] ?? "utf-8";
  box.value = new TextDecoder(encoding).decode(bytes);
  await update();
}

for (const name of ["key", "witnesses"]) {
  byId(name).addEventListener("input", update);
  byId(`${name}-file`).addEventListener("change", ({ target }) => {
    if (target.files.length) load(target.files[0], byId(name));
  });
}
byId("pack").addEventListener("change", update);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  for (const file of event.dataTransfer.files) {
    event.preventDefault();
    const box = event.target.closest("textarea") ?? (file.name.endsWith(".key") && byId("key"));
    if (box) {
      load(file, box);
    } else {
      const chosen = new DataTransfer();
      chosen.items.add(file);
      byId("pack").files = chosen.files;
      update();
    }
  }
});
update();
