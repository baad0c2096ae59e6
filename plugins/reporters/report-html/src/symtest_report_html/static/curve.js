// A curve: both sides with the tolerance band, and under them the error on a log scale.

import {
  ACROSS,
  addChart,
  axis,
  charts,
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
  const differing = points.filter((point) => point.differs);
  const radius = (differing.length > 30 ? 1.6 : 3) * ratio;
  for (const point of differing) {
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
      ctx.arc(x, chart.valToPos(heightOf(point), "y", true), radius, 0, 2 * Math.PI);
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
  let place = `${curve.axis}${/\d$/.test(curve.axis) ? " =" : ""} ${at}`;
  if (curve.x_name) {
    const isExact = curve.at.length === curve.count;
    const value = isExact ? `= ${curve.x[index]}` : `≈ ${short(curve.x[index], 6)}`;
    place += ` (${curve.x_name} ${value})`;
  }
  const said = (value) => (Number.isNaN(value) ? "NaN or none" : value);
  const parts = [`baseline ${said(expected)}`, `result ${said(actual)}`];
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

export function drawCurve(figure, curve) {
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
        line("blue", { width: 2, points: dots("blue") }),
        line("orange", { width: 1.5, dash: [6, 4], points: dots("orange") }),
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
