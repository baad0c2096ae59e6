// Which tests are shown, and in what order. The address says all of that.

import { namesOf, readAddress, writeAddress } from "./address.js";
import { unpack } from "./packing.js";
import { markMatches, textOf, wordsOf } from "./search.js";

const list = document.getElementById("tests");
const searchBox = document.getElementById("search");
const sortBox = document.getElementById("sort");
const statusBoxes = [...document.querySelectorAll("#statuses input")];
const stretches = [...list.children];
const inPageOrder = stretches.flatMap((stretch) => [...stretch.children]);
const tests = inPageOrder.filter((row) => row.matches(".test"));
const headings = inPageOrder.filter((row) => row.matches(".cause"));
const LONG = 300;
let isSorted = false;
let isTyping = false;
let addressed = null;

function testAt(address) {
  if (!address.has("test")) return null;
  const namesakes = tests.filter((test) => namesOf(test).test === address.get("test"));
  return namesakes.find((test) => namesOf(test).repeat === address.get("repeat")) ?? namesakes[0];
}

function sortRows(byTime) {
  if (byTime === isSorted) return;
  isSorted = byTime;
  const seconds = (row) => Number(row.dataset.seconds ?? 0);
  const rows = byTime ? inPageOrder.toSorted((a, b) => seconds(b) - seconds(a)) : inPageOrder;
  for (const stretch of stretches) stretch.replaceChildren();
  const size = Math.ceil(rows.length / stretches.length);
  for (const [index, stretch] of stretches.entries()) {
    stretch.append(...rows.slice(index * size, (index + 1) * size));
  }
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
  list.classList.toggle("long", shown.size > LONG);
  sortRows(byTime);
  for (const stretch of stretches)
    stretch.hidden = !stretch.querySelector(":scope > :not([hidden])");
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
  if (target) {
    unpack(target);
    target.open = true;
  }
  filterRows(address, target);
  goToAddressed();
}

function goToAddressed() {
  addressed?.firstElementChild.focus({ preventScroll: true });
  addressed?.scrollIntoView();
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

list.addEventListener("toggle", (event) => unpack(event.target.closest(".test")), true);
addEventListener("popstate", followAddress);
// Where the address is an id, the browser goes there too, and takes the focus away.
addEventListener("load", goToAddressed);
addEventListener("hashchange", goToAddressed);
document.body.classList.add("scripted");
followAddress();
