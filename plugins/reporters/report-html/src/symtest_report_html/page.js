const search = document.getElementById("search");
const boxes = [...document.querySelectorAll("nav input[type=checkbox]")];
const tests = [...document.querySelectorAll(".test")];
let texts;

function filter() {
  texts ??= tests.map((test) => test.textContent.toLowerCase());
  const words = search.value.toLowerCase().split(/\s+/);
  const wanted = new Set(boxes.filter((box) => box.checked).map((box) => box.value));
  let shown = 0;
  tests.forEach((test, index) => {
    const matches = wanted.has(test.dataset.status) && words.every((word) => texts[index].includes(word));
    if (test.hidden === matches) test.hidden = !matches;
    shown += matches;
  });
  document.getElementById("count").textContent = `${shown} shown`;
}

// #t7 unfolds a test, and #search=WORDS is a link to a search.
function follow() {
  const target = document.getElementById(location.hash.slice(1));
  if (target) target.open = true;
  const words = new URLSearchParams(location.hash.slice(1)).get("search");
  if (words !== null) {
    search.value = words;
    filter();
  }
}

document.querySelector("nav").addEventListener("input", filter);
addEventListener("hashchange", follow);
follow();
