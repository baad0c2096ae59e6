// Draws each figure with uPlot when it first comes into view. Its data is in `data-plot`.

const FONT = "11px system-ui, sans-serif";
const RAMP = ["#f9cb35", "#f57d15", "#d44842", "#9f2a63", "#7a1fa2"];
const NOT_FINITE = { nan: Number.NaN, inf: Infinity, "-inf": -Infinity };
const charts = [];

function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}

function numbers(values) {
  return values.map((value) => NOT_FINITE[value] ?? value);
}

function short(value, digits = 4) {
  if (!Number.isFinite(value)) return String(value);
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  const isPlain = size === 0 || (size >= 1e-4 && size < 1e7);
  return isPlain ? String(rounded) : rounded.toExponential().replace("e+", "e");
}

function extremes(values) {
  const finite = values.filter(Number.isFinite);
  return [
    finite.reduce((a, b) => Math.min(a, b), Infinity),
    finite.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
}

// uPlot cannot place ticks on very large or very small numbers, so it gets them scaled.
function scaling(values) {
  const [least, most] = extremes(values);
  const power = Math.floor(Math.log10(Math.max(-least, most)));
  const unit = Number.isFinite(power) && Math.abs(power) > 9 ? 10 ** Math.max(power, -307) : 1;
  return {
    scaled: (value) => (Number.isFinite(value) ? value / unit : null),
    label: (tick) => short(tick * unit, 13),
  };
}

function padded(share) {
  return (_chart, least, most) => {
    if (least === null) return [0, 1];
    const size = Math.max(Math.abs(least), Math.abs(most));
    const pad = Math.max((most - least) * share, size * 1e-11) || 1;
    return least === most
      ? [least - (size / 10 || 1), most + (size / 10 || 1)]
      : [least - pad, most + pad];
  };
}

function axis(label, toText, more = {}) {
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

const WHOLE_STEPS = [...Array(16).keys()].flatMap((power) => [1, 2, 5].map((n) => n * 10 ** power));
const ACROSS = { size: 24, space: 75 };
const UPRIGHT = {
  size: (_chart, labels) => 14 + 6.5 * Math.max(4, ...(labels ?? []).map((text) => text.length)),
};

function addChart(holder, height, options, data) {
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

function key(kind, text) {
  return element("span", `key ${kind}`, text);
}

// A curve: both sides with the tolerance band, and under them the error on a log scale.

function signOf(point) {
  const odd = [point.actual, point.expected].find((value) => !Number.isFinite(value));
  if (odd === undefined) return "";
  return Number.isNaN(odd) ? "✕" : odd > 0 ? "▲" : "▼";
}

function drawMarks(chart, points, heightOf) {
  const { ctx, bbox } = chart;
  const ratio = devicePixelRatio;
  ctx.save();
  ctx.font = `bold ${12 * ratio}px system-ui, sans-serif`;
  ctx.textAlign = "center";
  ctx.textBaseline = "bottom";
  for (const point of points.filter((each) => each.differs)) {
    const x = chart.valToPos(point.x, "x", true);
    if (x < bbox.left - 1 || x > bbox.left + bbox.width + 1) continue;
    if (signOf(point)) {
      ctx.fillStyle = colour("violet");
      ctx.fillText(signOf(point), x, bbox.top);
      ctx.globalAlpha = 0.35;
      ctx.fillRect(x - ratio / 2, bbox.top, ratio, bbox.height);
      ctx.globalAlpha = 1;
    } else if (heightOf(point) !== null) {
      ctx.fillStyle = colour("red");
      ctx.beginPath();
      ctx.arc(x, chart.valToPos(heightOf(point), "y", true), 2.5 * ratio, 0, 2 * Math.PI);
      ctx.fill();
    }
  }
  ctx.restore();
}

function pointsOf(curve, across) {
  const columns = ["expected", "actual", "error", "allowed"].map((name) => numbers(curve[name]));
  return curve.at.map((at, index) => {
    const [expected, actual, error, allowed] = columns.map((column) => column[index]);
    const x = across.scaled(curve.x[index] ?? at);
    return { at, x, expected, actual, error, allowed, differs: curve.differs[index] };
  });
}

function readPoint(curve, points, index) {
  const { at, expected, actual, error, allowed, differs } = points[index];
  let place = `${curve.axis} ${at}`;
  if (curve.x_name) {
    const isExact = curve.at.length === curve.count;
    const value = isExact ? `= ${curve.x[index]}` : `≈ ${short(curve.x[index], 6)}`;
    place += ` (${curve.x_name} ${value})`;
  }
  const parts = [`baseline ${expected}`, `result ${actual}`];
  if (Number.isFinite(error)) parts.push(`error ${short(error)}`);
  if (Number.isFinite(error) && allowed > 0) parts.push(`tolerance ${short(allowed)}`);
  return `${place}: ${parts.join(", ")}${differs ? "; differs" : ""}`;
}

function worstOf(points) {
  const rank = (point) =>
    point.differs ? point.error / (point.allowed || 1e-300) : -1 / point.error;
  return points.reduce((worst, point, n) => (rank(point) > rank(points[worst]) ? n : worst), 0);
}

function logarithm(value) {
  return value > 0 && value < Infinity ? Math.log10(value) : null;
}

function keysOf(points) {
  const signs = new Set(points.filter((point) => point.differs).map(signOf));
  const meanings = { "✕": "NaN or no value", "▲": "+∞", "▼": "−∞" };
  const keys = [key("baseline", "baseline"), key("result", "result")];
  if (points.some((point) => point.allowed > 0)) keys.push(key("band", "tolerance"));
  if (signs.delete("")) keys.push(key("differs", "differs"));
  for (const sign of signs) keys.push(key("odd", `${sign} ${meanings[sign]}`));
  return element("p", "keys", ...keys);
}

function drawCurve(figure, curve) {
  const across = scaling(curve.x_name ? curve.x : curve.at);
  const points = pointsOf(curve, across);
  const up = scaling(points.flatMap((point) => [point.expected, point.actual]));
  const readout = element("output", "", readPoint(curve, points, worstOf(points)));
  const panels = element("div", "panels");
  figure.append(keysOf(points), panels, readout);
  let index = worstOf(points);

  const column = (value) => points.map(value);
  const line = (name, more) => ({ stroke: () => colour(name), points: { show: false }, ...more });
  // A value between two gaps has no line, so it needs a dot.
  const dots = (name) => ({
    show: true,
    size: 4,
    stroke: () => colour(name),
    fill: () => colour(name),
    filter: (chart, series) => {
      const values = chart.data[series];
      const isAlone = (n) => (values[n - 1] ?? null) === null && (values[n + 1] ?? null) === null;
      return [...values.keys()].filter((n) => values.length <= 40 || isAlone(n));
    },
  });
  const xAxis = () =>
    axis(
      curve.x_name || curve.axis,
      across.label,
      curve.x_name ? ACROSS : { ...ACROSS, incrs: WHOLE_STEPS },
    );
  const shared = (heightOf) => ({
    cursor: { y: false, sync: { key: figure.dataset.sync, scales: ["x", null] } },
    hooks: {
      draw: [(chart) => drawMarks(chart, points, heightOf)],
      setCursor: [
        (chart) => {
          index = chart.cursor.idx ?? index;
          readout.value = readPoint(curve, points, index);
        },
      ],
    },
  });
  figure.dataset.sync = `figure${charts.length}`;
  const edge = { width: 0, auto: false, stroke: "transparent", points: { show: false } };
  const values = addChart(
    panels,
    230,
    {
      ...shared((point) => up.scaled(point.actual)),
      scales: { x: { time: false }, y: { range: padded(0.08) } },
      axes: [xAxis(), axis(curve.name.slice(0, 36), up.label, UPRIGHT)],
      series: [
        {},
        edge,
        edge,
        line("blue", { width: 2.5, points: dots("blue") }),
        line("amber", { width: 1.25, points: dots("amber") }),
      ],
      bands: [{ series: [1, 2], fill: () => colour("band") }],
    },
    [
      column((point) => point.x),
      column((point) => up.scaled(point.expected + point.allowed)),
      column((point) => up.scaled(point.expected - point.allowed)),
      column((point) => up.scaled(point.expected)),
      column((point) => up.scaled(point.actual)),
    ],
  );
  const decades = (_chart, least, most) =>
    least === null ? [-1, 1] : [Math.floor(least - 0.1), Math.ceil(most + 0.1)];
  addChart(
    panels,
    230,
    {
      ...shared((point) => logarithm(point.error)),
      scales: { x: { time: false }, y: { range: decades } },
      axes: [xAxis(), axis("error", (tick) => `1e${tick}`, { ...UPRIGHT, incrs: WHOLE_STEPS })],
      series: [
        {},
        line("green", { dash: [5, 4], width: 1.5 }),
        line("faint", { paths: () => null, points: { ...dots("faint"), size: 3, filter: null } }),
      ],
    },
    [
      column((point) => point.x),
      column((point) => (Number.isFinite(point.error) ? logarithm(point.allowed) : null)),
      column((point) => logarithm(point.error)),
    ],
  );

  makeSteerable(
    panels,
    "Left and Right read each point; with Shift, each that differs",
    (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!step) return false;
      let next = index + step;
      while (event.shiftKey && points[next] && !points[next].differs) next += step;
      if (points[next]) {
        values.setCursor({ left: values.valToPos(points[next].x, "x"), top: 0 }, false);
        index = next;
        readout.value = readPoint(curve, points, index);
      }
      return true;
    },
  );
}

function makeSteerable(panels, help, onKey) {
  Object.assign(panels, { tabIndex: 0, role: "application", ariaLabel: `Plot. ${help}.` });
  panels.addEventListener("keydown", (event) => {
    if (!event.altKey && onKey(event)) event.preventDefault();
  });
}

// A map: where an array differs, with a logarithmic scale of colours.

function rampAt(share) {
  const place = share * (RAMP.length - 1);
  const low = Math.min(Math.floor(place), RAMP.length - 2);
  const channel = (hex, n) => Number.parseInt(hex.slice(1 + 2 * n, 3 + 2 * n), 16);
  const mixed = [0, 1, 2].map(
    (n) => channel(RAMP[low], n) * (low + 1 - place) + channel(RAMP[low + 1], n) * (place - low),
  );
  return `rgb(${mixed.join(" ")})`;
}

function spanOf(side, cell) {
  const first = side.first + cell * side.step;
  return [first, Math.min(first + side.step - 1, side.last)];
}

function readCell(map, { row, column, value }) {
  const place = (side, cell) => `${side.name} = ${[...new Set(spanOf(side, cell))].join("..")}`;
  let found = `${map.measure} ${short(value)}`;
  if (!value) found = "matches";
  if (value === Infinity) found = "not finite on one side";
  return `${place(map.down, row)}, ${place(map.across, column)}: ${found}`;
}

function scaleOf(map, least, most, hasOdd) {
  const parts = hasOdd ? [key("odd-cell", "NaN, infinite or no value")] : [];
  if (least <= most) {
    const ticks = least < most ? [least, Math.sqrt(least) * Math.sqrt(most), most] : [most];
    const bar = element("span", "bar", ...ticks.map((tick) => element("span", "", short(tick, 3))));
    const colours = least < most ? RAMP : [rampAt(0.5), rampAt(0.5)];
    bar.style.setProperty("--ramp", colours.join(","));
    parts.unshift(element("span", "", map.measure), bar);
  }
  return element("p", "keys", ...parts);
}

function drawMap(figure, map) {
  const grid = map.cells.map(numbers);
  const cells = grid
    .flatMap((values, row) => values.map((value, column) => ({ row, column, value })))
    .filter((cell) => cell.value > 0);
  const [least, most] = extremes(cells.map((cell) => cell.value));
  const decades = Math.log(most) - Math.log(least);
  const share = (value) => (decades ? (Math.log(value) - Math.log(least)) / decades : 0.5);
  let at = cells.reduce((a, b) => (b.value > a.value ? b : a), { row: 0, column: 0, value: 0 });
  const readout = element("output", "", readCell(map, at));
  const panels = element("div", "panels");
  const hasOdd = cells.some((cell) => cell.value === Infinity);
  figure.append(scaleOf(map, least, most, hasOdd), panels, readout);

  function paint(chart) {
    const edges = (side, cell, scale) => {
      const [first, last] = spanOf(side, cell);
      const [start, end] = [first - 0.5, last + 0.5].map((n) => chart.valToPos(n, scale, true));
      // A lone cell stays large enough to see.
      return [Math.floor(start), Math.max(Math.ceil(end - start), 3 * devicePixelRatio)];
    };
    chart.ctx.save();
    for (const cell of cells.toSorted((a, b) => a.value - b.value || 0)) {
      const [x, width] = edges(map.across, cell.column, "x");
      const [y, height] = edges(map.down, cell.row, "y");
      chart.ctx.fillStyle = cell.value === Infinity ? colour("cyan") : rampAt(share(cell.value));
      chart.ctx.fillRect(x, y, width, height);
    }
    chart.ctx.restore();
  }

  function read(row, column) {
    if (grid[row]?.[column] === undefined) return;
    at = { row, column, value: grid[row][column] };
    readout.value = readCell(map, at);
  }

  function follow(chart) {
    const { left, top } = chart.cursor;
    const cell = (side, index) => Math.floor((index + 0.5 - side.first) / side.step);
    if (left < 0) return;
    read(cell(map.down, chart.posToVal(top, "y")), cell(map.across, chart.posToVal(left, "x")));
  }

  const range = (side) => () => [side.first - 0.5, side.last + 0.5];
  const chart = addChart(
    panels,
    320,
    {
      scales: {
        x: { time: false, range: range(map.across) },
        y: { dir: -1, range: range(map.down) },
      },
      axes: [
        axis(map.across.name, String, { ...ACROSS, incrs: WHOLE_STEPS }),
        axis(map.down.name, String, { ...UPRIGHT, incrs: WHOLE_STEPS }),
      ],
      series: [{}, { paths: () => null, points: { show: false } }],
      cursor: { drag: { x: false, y: false }, points: { show: false } },
      hooks: { draw: [paint], setCursor: [follow] },
    },
    [range(map.across)(), range(map.down)()],
  );
  makeSteerable(panels, "The arrow keys read each cell", (event) => {
    const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
    if (!steps[event.key]) return false;
    read(at.row + steps[event.key][0], at.column + steps[event.key][1]);
    const left = chart.valToPos(spanOf(map.across, at.column)[0], "x");
    chart.setCursor({ left, top: chart.valToPos(spanOf(map.down, at.row)[0], "y") }, false);
    return true;
  });
}

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting || !target.clientWidth) continue;
      watcher.unobserve(target);
      (target.matches(".map") ? drawMap : drawCurve)(target, JSON.parse(target.dataset.plot));
      target.dispatchEvent(new Event("drawn", { bubbles: true }));
    }
  },
  { rootMargin: "600px" },
);
for (const figure of document.querySelectorAll("[data-plot]")) watcher.observe(figure);

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => {
  for (const chart of charts) chart.redraw(false);
});
