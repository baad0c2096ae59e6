// Draws each figure when it first comes into view. Its data is in `data-plot`.

import { charts } from "./charts.js";
import { drawCurve } from "./curve.js";
import { drawMap } from "./map.js";

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting || !target.clientWidth) continue;
      watcher.unobserve(target);
      (target.matches(".map") ? drawMap : drawCurve)(target, JSON.parse(target.dataset.plot));
    }
  },
  { rootMargin: "600px" },
);

function watchWithin(parent) {
  for (const figure of parent.querySelectorAll("[data-plot]")) watcher.observe(figure);
}

watchWithin(document);
document.addEventListener("unpacked", (event) => watchWithin(event.target));

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  for (const chart of charts) chart.redraw(false);
});
