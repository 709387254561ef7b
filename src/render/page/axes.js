// The ticks and labels of a chart's two axes.
/* global data, svg, BYTE_UNITS */
/* exported bytesAxis, timeAxis */

const LETTER_WIDTH = 7;
const TICK_SPACING = { time: 55, bytes: 32 };

/**
 * Round numbers: multiples of 1, 2 or 5 times a power of ten.
 * @param {number} from
 * @param {number} to
 * @param {number} most About how many.
 * @param {number} finest The least step that means anything.
 */
function ticksBetween(from, to, most, finest) {
  const rough = Math.max((to - from) / Math.max(most, 2), finest);
  const power = Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((each) => each * 10 ** power).find((each) => each >= rough) ?? 1;
  const first = Math.ceil(from / step);
  const maximumFractionDigits = Math.min(Math.max(-power, 0), 20);
  return Array.from({ length: Math.floor(to / step) - first + 1 }, (_, index) => {
    const value = (first + index) * step;
    return { value, label: value.toLocaleString("en-US", { maximumFractionDigits }) };
  });
}

/** @param {Timeline} chart */
function bytesAxis(chart) {
  const { left, top, width, height } = chart.plot;
  const units =
    data.unit === "bytes" ? BYTE_UNITS : ["blocks", "thousands", "millions", "billions"];
  const base = data.unit === "bytes" ? 1024 : 1000;
  const power = Math.min(Math.floor(Math.log(chart.height) / Math.log(base)), units.length - 1);
  const scale = base ** power;
  const title = {
    transform: `translate(10 ${top + height / 2}) rotate(-90)`,
    "text-anchor": "middle",
  };
  const ticks = ticksBetween(
    chart.base / scale,
    chart.height / scale,
    height / TICK_SPACING.bytes,
    1 / scale,
  );
  return [
    ...ticks.flatMap(({ value, label }) => {
      const y = Math.round(chart.y(value * scale)) + 0.5;
      return [
        svg("path", { class: "grid", d: `M${left - 4} ${y}h${width + 4}` }),
        svg("text", { x: left - 8, y: y + 4, "text-anchor": "end" }, label),
      ];
    }),
    svg("text", title, `${data.quantity} (${units[power]})`),
  ];
}

/**
 * The names of as many runs as fit side by side, evenly spaced, and always of the last.
 * @param {Timeline} chart
 */
function runLabels(chart) {
  const { left, width } = chart.plot;
  const longest = Math.max(8, Math.min(24, Math.floor(width / 3 / LETTER_WIDTH)));
  const labels = chart.run.points
    .filter((point) => chart.isInView(point))
    .map((point) => {
      const { name: whole = "" } = point;
      const name = whole.length > longest ? `…${whole.slice(1 - longest)}` : whole;
      const half = (name.length * LETTER_WIDTH) / 2;
      return { name, half, x: Math.max(half, Math.min(chart.x(point), left + width + 10 - half)) };
    });
  /** @param {typeof labels} some */
  const fit = (some) =>
    some.every(({ x, half }, at) => !at || x - half > some[at - 1].x + some[at - 1].half + 8);
  for (let stride = 1; ; stride++) {
    const some = labels.filter((_, at) => (labels.length - 1 - at) % stride === 0);
    if (fit(some)) return some;
  }
}

/** @param {Timeline} chart */
function timeAxis(chart) {
  const { start, kind } = chart.run.clock;
  const { unit, scale } = kind === data.run.clock.kind ? data.run.clock : chart.run.clock;
  const { left, width } = chart.plot;
  const foot = chart.y(chart.base);
  /** @type {(x: number, drop: number, text: string) => SVGElement} */
  const label = (x, drop, text) =>
    svg("text", { x, y: foot + drop, "text-anchor": "middle" }, text);
  const marks = chart.openable
    .filter((point) => chart.isInView(point))
    .map((point) => svg("circle", { class: "tree-mark", cx: chart.x(point), cy: foot + 6, r: 2 }));
  if (chart.isTimeless) {
    const words =
      chart.run.points.length > 1 ? "Snapshots, all of one moment" : "The only snapshot";
    return [label(left + width / 2, 26, words), ...marks];
  }
  if (chart.run.points[0].name !== undefined) {
    const names = runLabels(chart).map(({ x, name }) => label(x, 22, name));
    return [...names, label(left + width / 2, 38, "Run"), ...marks];
  }
  const [from, to] = chart.span.map((time) => (start + time) / scale);
  const ticks = ticksBetween(from, to, width / TICK_SPACING.time, Math.max(1 / scale, to / 1e12));
  return [
    ...ticks.map((tick) => label(chart.xOfTime(tick.value * scale - start), 22, tick.label)),
    label(left + width / 2, 38, `Time (${unit})`),
    ...marks,
  ];
}
