// A map: where an array differs, with a logarithmic scale of colours.

import {
  ACROSS,
  addChart,
  axis,
  colour,
  element,
  extremes,
  key,
  makeSteerable,
  numbers,
  short,
  UPRIGHT,
  WHOLE_STEPS,
} from "./charts.js";

const RAMP = ["#f9cb35", "#f57d15", "#e0352b", "#c2189c"];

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
  return element("p", "keys", ...parts, key("worst", "the worst"));
}

export function drawMap(figure, map) {
  const grid = map.cells.map(numbers);
  const cells = grid
    .flatMap((values, row) => values.map((value, column) => ({ row, column, value })))
    .filter((cell) => cell.value > 0);
  const [least, most] = extremes(cells.map((cell) => cell.value));
  const decades = Math.log(most) - Math.log(least);
  const share = (value) => (decades ? (Math.log(value) - Math.log(least)) / decades : 0.5);
  const worst = cells.reduce((a, b) => (b.value > a.value ? b : a), {
    row: 0,
    column: 0,
    value: 0,
  });
  let at = worst;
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
    const [x, width] = edges(map.across, worst.column, "x");
    const [y, height] = edges(map.down, worst.row, "y");
    const margin = 4 * devicePixelRatio;
    chart.ctx.strokeStyle = colour("text");
    chart.ctx.lineWidth = devicePixelRatio;
    chart.ctx.strokeRect(x - margin, y - margin, width + 2 * margin, height + 2 * margin);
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
