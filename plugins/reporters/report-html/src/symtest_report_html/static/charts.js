// What curves and maps share: uPlot's axes in the page's colours, and numbers as text.

const FONT = "11px system-ui, sans-serif";
const NOT_FINITE = { nan: Number.NaN, inf: Infinity, "-inf": -Infinity };
export const charts = [];

export function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

export function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}

export function numbers(values) {
  return values.map((value) => NOT_FINITE[value] ?? value);
}

export function short(value, digits = 4) {
  if (!Number.isFinite(value)) return String(value);
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  const isPlain = size === 0 || (size >= 1e-4 && size < 1e7);
  return isPlain ? String(rounded) : rounded.toExponential().replace("e+", "e");
}

export function extremes(values) {
  const finite = values.filter(Number.isFinite);
  return [
    finite.reduce((a, b) => Math.min(a, b), Infinity),
    finite.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
}

export function axis(label, toText, more = {}) {
  const line = { stroke: () => colour("line"), width: 1 };
  return {
    label,
    font: FONT,
    labelFont: FONT,
    labelSize: 16,
    stroke: () => colour("faint"),
    grid: line,
    ticks: { ...line, size: 4 },
    values: (_chart, ticks) => ticks.map(toText),
    ...more,
  };
}

export const WHOLE_STEPS = [...Array(16).keys()].flatMap((power) =>
  [1, 2, 5].map((n) => n * 10 ** power),
);
export const ACROSS = { size: 24, space: 75 };
export const UPRIGHT = {
  size: (_chart, labels) => 14 + 6.5 * Math.max(4, ...(labels ?? []).map((text) => text.length)),
};

export function addChart(holder, height, options, data) {
  const box = element("div", "chart");
  holder.append(box);
  const usual = {
    width: box.clientWidth,
    height,
    legend: { show: false },
    padding: [16, 22, 0, 0],
  };
  const chart = new uPlot({ ...usual, ...options }, data, box);
  new ResizeObserver(() => {
    if (box.clientWidth && box.clientWidth !== chart.width) {
      chart.setSize({ width: box.clientWidth, height });
    }
  }).observe(box);
  charts.push(chart);
  return chart;
}

export function key(kind, text) {
  return element("span", `key ${kind}`, text);
}

export function makeSteerable(panels, help, onKey) {
  Object.assign(panels, { tabIndex: 0, role: "application", ariaLabel: `Plot. ${help}.` });
  panels.addEventListener("keydown", (event) => {
    if (!event.altKey && onKey(event)) event.preventDefault();
  });
}
