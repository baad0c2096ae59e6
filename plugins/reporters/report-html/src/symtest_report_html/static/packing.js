// In a long report, what unfolds under a test stays unparsed in a `noscript` until it is needed.

const template = document.createElement("template");

export function bodyOf(test) {
  const last = test.lastElementChild;
  if (last.localName !== "noscript") return last;
  template.innerHTML = last.textContent;
  return template.content.firstElementChild;
}

export function unpack(test) {
  if (test.lastElementChild.localName !== "noscript") return;
  test.lastElementChild.replaceWith(bodyOf(test));
  test.dispatchEvent(new Event("unpacked", { bubbles: true }));
}
