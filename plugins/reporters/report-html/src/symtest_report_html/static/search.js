// Finding words in the text that a test shows, and pointing them out.

import { bodyOf } from "./packing.js";

const MOST_MARKED = 300;
const texts = new Map();

function tidy(text) {
  return text.normalize().replace(/\s+/g, " ");
}

export function textOf(test) {
  if (!texts.has(test)) {
    const parts = [...bodyOf(test).children].filter((part) => !part.matches(".rerun"));
    const row = tidy(test.firstElementChild.textContent);
    const inside = tidy(parts.map((part) => part.textContent).join(" "));
    texts.set(test, { row: row.toLowerCase(), inside, all: `${row} ${inside}`.toLowerCase() });
  }
  return texts.get(test);
}

// Each word must occur, and "a phrase in quotes" as a whole.
export function wordsOf(search) {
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

export function markMatches(shown, words) {
  for (const quote of document.querySelectorAll(".quote")) quote.remove();
  const highlight = new Highlight();
  for (const test of words.length ? shown.slice(0, MOST_MARKED) : []) {
    quoteMatch(test, words);
    for (const range of rangesOf(test.open ? test : test.firstElementChild, words)) {
      highlight.add(range);
    }
  }
  CSS.highlights.set("found", highlight);
}
