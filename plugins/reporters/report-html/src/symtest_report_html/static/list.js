// Which tests are shown, and in what order. All of that is in the address, such as
// #status=failed,flaky&search=WORDS&sort=time&cause=ID&test=KEY

const list = document.getElementById("tests");
const searchBox = document.getElementById("search");
const sortBox = document.getElementById("sort");
const statusBoxes = [...document.querySelectorAll("#statuses input")];
const inPageOrder = [...list.children];
const tests = inPageOrder.filter((row) => row.matches(".test"));
const headings = inPageOrder.filter((row) => row.matches(".cause"));
const MOST_MARKED = 100;
const texts = new Map();
let isSorted = false;
let isTyping = false;
let addressed = null;

function readAddress() {
  return new URLSearchParams(location.hash.slice(1));
}

function writeAddress(changes, { replace = false } = {}) {
  const address = readAddress();
  for (const [name, value] of Object.entries(changes)) {
    if (value) address.set(name, value);
    else address.delete(name);
  }
  const legible = address.toString().replace(/%2F|%3A|%2C/g, decodeURIComponent);
  history[replace ? "replaceState" : "pushState"](null, "", `#${legible}`);
}

function namesOf(test) {
  const own = new URLSearchParams(test?.id);
  return { test: own.get("test"), repeat: own.get("repeat") };
}

function testAt(address) {
  if (!address.has("test")) return null;
  const namesakes = tests.filter((test) => namesOf(test).test === address.get("test"));
  return namesakes.find((test) => namesOf(test).repeat === address.get("repeat")) ?? namesakes[0];
}

function tidy(text) {
  return text.normalize().replace(/\s+/g, " ");
}

function textOf(test) {
  if (!texts.has(test)) {
    const parts = [...test.lastElementChild.children].filter((part) => !part.matches(".rerun"));
    const row = tidy(test.firstElementChild.textContent);
    const inside = tidy(parts.map((part) => part.textContent).join(" "));
    texts.set(test, { row: row.toLowerCase(), inside, all: `${row} ${inside}`.toLowerCase() });
  }
  return texts.get(test);
}

// Each word must occur, and "a phrase in quotes" as a whole.
function wordsOf(search) {
  const found = [
    ...tidy(search)
      .toLowerCase()
      .matchAll(/"([^"]+)"(?!\S)|\S+/g),
  ];
  return found.map(([word, phrase]) => phrase ?? word);
}

// A match in the folded part of a test is quoted in its row.
function quoteMatch(test, words) {
  const { row, inside } = textOf(test);
  const word = words.find((each) => !row.includes(each));
  if (!word) return;
  const at = inside.toLowerCase().indexOf(word);
  const quote = document.createElement("span");
  quote.className = "quote";
  quote.textContent = `… ${inside.slice(Math.max(at - 40, 0), at + word.length + 60)} …`;
  test.firstElementChild.append(quote);
}

function* rangesOf(test, words) {
  const walker = document.createTreeWalker(test, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const text = node.data.toLowerCase();
    for (const word of words) {
      for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
        const ends = { startOffset: at, endOffset: at + word.length };
        yield new StaticRange({ startContainer: node, endContainer: node, ...ends });
      }
    }
  }
}

function markMatches(shown, words) {
  for (const quote of list.querySelectorAll(".quote")) quote.remove();
  const highlight = new Highlight();
  for (const [index, test] of (words.length ? shown : []).entries()) {
    quoteMatch(test, words);
    if (index >= MOST_MARKED) continue;
    for (const range of rangesOf(test.open ? test : test.firstElementChild, words)) {
      highlight.add(range);
    }
  }
  CSS.highlights.set("found", highlight);
}

function sortRows(byTime) {
  if (byTime === isSorted) return;
  isSorted = byTime;
  const seconds = (row) => Number(row.dataset.seconds ?? 0);
  const rows = byTime ? inPageOrder.toSorted((a, b) => seconds(b) - seconds(a)) : inPageOrder;
  const sorted = document.createDocumentFragment();
  for (const row of rows) sorted.append(row);
  list.append(sorted);
  list.classList.toggle("sorted", byTime);
}

function describe(address, matching, shown, target) {
  const number = (count) => count.toLocaleString("en");
  let text = `${number(matching.length)} of ${number(tests.length)} tests`;
  const folded = matching.filter((test) => !shown.has(test)).length;
  if (folded) text += `, ${number(folded)} of them folded under their causes`;
  if (address.has("test") && !target) text = `This run has no test ${address.get("test")}. ${text}`;
  document.getElementById("count").textContent = text;
  document.getElementById("reset").hidden = matching.length === tests.length;
}

function filterRows(address, target) {
  const statuses = address.get("status")?.split(",") ?? [];
  const words = wordsOf(address.get("search") ?? "");
  const cause = address.get("cause");
  const byTime = address.get("sort") === "time";
  const matching = tests.filter(
    (test) =>
      (!statuses.length || test.dataset.status.split(" ").some((it) => statuses.includes(it))) &&
      (!cause || test.dataset.cause === cause) &&
      words.every((word) => textOf(test).all.includes(word)),
  );
  const folds = !(words.length || cause || byTime || statuses.includes("flaky"));
  const shown = new Set(matching.filter((test) => !(folds && "folded" in test.dataset)));
  if (target) shown.add(target);
  const causes = new Set([...shown].map((test) => test.dataset.cause));
  for (const test of tests) test.toggleAttribute("hidden", !shown.has(test));
  for (const heading of headings) heading.hidden = byTime || !causes.has(heading.dataset.cause);
  list.classList.toggle("one-cause", Boolean(cause));
  sortRows(byTime);
  describe(address, matching, shown, target);
  markMatches([...shown], words);
  list.dispatchEvent(new Event("filtered"));
}

function followAddress() {
  const address = readAddress();
  const statuses = address.get("status")?.split(",") ?? [];
  searchBox.value = address.get("search") ?? "";
  sortBox.checked = address.get("sort") === "time";
  for (const box of statusBoxes) box.checked = statuses.includes(box.value);
  const target = testAt(address);
  if (addressed && addressed !== target) addressed.open = false;
  addressed = target;
  isTyping = false;
  if (target) target.open = true;
  filterRows(address, target);
  target?.firstElementChild.focus({ preventScroll: true });
  target?.scrollIntoView();
}

// One step back undoes a whole search, and not its last letter.
document.getElementById("controls").addEventListener("input", (event) => {
  const statuses = statusBoxes.filter((box) => box.checked).map((box) => box.value);
  const changes = {
    status: statuses.join(","),
    search: searchBox.value,
    sort: sortBox.checked ? "time" : "",
    ...namesOf(null),
  };
  writeAddress(changes, { replace: isTyping && event.target === searchBox });
  isTyping = event.target === searchBox;
  addressed = null;
  filterRows(readAddress(), null);
});

document.getElementById("controls").addEventListener("submit", (event) => event.preventDefault());

async function copy(button) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected"; // A page that is served over plain HTTP has no clipboard.
  }
}

list.addEventListener("click", (event) => {
  if (event.target.matches(".rerun button")) copy(event.target);
  const test = event.target.closest(".test > summary")?.parentElement;
  if (test && (!test.open || test === addressed)) {
    addressed = test.open ? null : test;
    isTyping = false;
    writeAddress(namesOf(addressed));
  }
});

addEventListener("popstate", followAddress);
document.body.classList.add("scripted");
followAddress();
