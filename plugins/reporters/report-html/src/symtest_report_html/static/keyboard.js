// The list is one Tab stop, besides what is unfolded. The arrow keys move within it.

const list = document.getElementById("tests");
const STOPS = ".test > summary, .cause > a";
const STEPS = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1, PageDown: 20, PageUp: -20 };
let current = null;

function shownStops() {
  const isShown = (stop) => !stop.parentElement.hidden && !stop.matches(".one-cause a");
  return [...list.querySelectorAll(STOPS)].filter(isShown);
}

function makeCurrent(stop) {
  if (current) current.tabIndex = -1;
  current = stop;
  if (current) current.tabIndex = 0;
}

function keepCurrentInView() {
  const stops = shownStops();
  if (!stops.includes(current)) makeCurrent(stops[0]);
}

function stopAfter(key, from) {
  const stops = shownStops();
  if (key === "Home" || key === "End") return stops.at(key === "Home" ? 0 : -1);
  return stops[Math.min(Math.max(stops.indexOf(from) + STEPS[key], 0), stops.length - 1)];
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { key, target } = event;
  const isTyping = target.id === "search";
  let next;
  if (isTyping) {
    if (key === "ArrowDown" || key === "Enter") next = shownStops()[0];
  } else if (key === "/") {
    next = document.getElementById("search");
  } else if (target.matches(STOPS)) {
    if (key in STEPS || key === "Home" || key === "End") next = stopAfter(key, target);
  } else if (key === "j" || key === "k" || key === "Escape") {
    next = current;
  }
  if (!next) return;
  event.preventDefault();
  next.focus();
});

list.addEventListener("focusin", (event) => {
  const stop = event.target.closest(".test, .cause")?.querySelector(STOPS);
  if (stop !== current) makeCurrent(stop);
});

list.addEventListener("filtered", keepCurrentInView);

for (const stop of list.querySelectorAll(STOPS)) stop.tabIndex = -1;
makeCurrent(document.activeElement?.matches(STOPS) ? document.activeElement : shownStops()[0]);
