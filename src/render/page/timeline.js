// A run's total over time, stacked by owner. A run and its baseline are drawn to
// the same scales, so that the eye can compare them.
/* global data, allTrees, isBaseline, pointOf, totalOf, nameOf, titleOf, state, change, html, svg,
   size, amount, partsOf, showTooltip, hideTooltip, BYTE_UNITS */
/* exported Timeline, zoomTime, openTree, stepTree, chartedRuns */

const SHORTEST_DRAG = 6;
const LETTER_WIDTH = 7;
const TICK_SPACING = { time: 55, bytes: 32 };

const chartedRuns = [data.baseline ?? [], data.run].flat().filter((run) => run.hasTimeline);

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

/** @param {Run} run */
function durationOf({ points }) {
  return points[points.length - 1].time;
}

/**
 * The times at the ends of a run's chart.
 * @param {Run} run
 * @returns {[number, number]}
 */
function spanOf(run) {
  const alike = chartedRuns.filter(({ clock }) => clock.kind === run.clock.kind);
  const duration = Math.max(...alike.map(durationOf));
  const follows = state.time && alike.includes(data.run) && state.time[0] < duration;
  return follows && state.time ? state.time : [0, duration];
}

/**
 * The points in the span, and one beyond each end for the lines to go to.
 * @param {Run} run
 */
function visiblePoints(run) {
  const [from, to] = spanOf(run);
  return run.points.filter(
    (point, index, all) =>
      (all[index + 1] ?? point).time >= from && (all[index - 1] ?? point).time <= to,
  );
}

/**
 * A part of the run that is so long, and starts as near to that time as it can.
 * @param {number} start
 * @param {number} length
 * @returns {State["time"]}
 */
function timeFrom(start, length) {
  const duration = Math.max(...chartedRuns.map(durationOf));
  start = Math.round(Math.max(0, Math.min(start, duration - length)));
  return length < duration ? [start, start + length] : null;
}

/**
 * @param {Tree | undefined} tree
 * @returns {number} NaN if it has no place on the run's time axis.
 */
function timeOf(tree) {
  const isAlike = data.baseline?.hasTimeline && data.baseline.clock.kind === data.run.clock.kind;
  return tree && (isAlike || !isBaseline(tree)) ? pointOf(tree).time : NaN;
}

/**
 * The open snapshot stays where it is on the chart; if it is not there, the middle does.
 * @param {number} factor
 */
function zoomTime(factor) {
  if (!data.run.hasTimeline) return;
  const [from, to] = spanOf(data.run);
  const open = timeOf(allTrees[state.tree]);
  const fixed = open >= from && open <= to ? open : (from + to) / 2;
  const length = Math.ceil((to - from) * factor);
  change({ time: timeFrom(fixed - (fixed - from) * factor, length) }, "time");
}

/**
 * The changes that open a tree. A chart that is zoomed in moves as far as it must to show it.
 * @param {number} tree
 * @returns {Partial<State>}
 */
function openTree(tree) {
  const time = timeOf(allTrees[tree]);
  const [from, to] = state.time ?? [];
  if (from === undefined || to === undefined || !(time < from || time > to)) return { tree };
  const length = to - from;
  return { tree, time: timeFrom(time - length * (time < from ? 0.1 : 0.9), length) };
}

/**
 * If the chart is zoomed in between two trees, those are the previous and the next.
 * @param {1 | -1} step
 */
function stepTree(step) {
  const open = timeOf(allTrees[state.tree]);
  const [from, to] = state.time ?? [open, open];
  const ahead = data.run.trees.filter((each) =>
    step > 0 ? timeOf(each) >= from : timeOf(each) <= to,
  );
  const next = open < from || open > to ? ahead.at(step > 0 ? 0 : -1) : allTrees[state.tree + step];
  if (next) change(openTree(allTrees.indexOf(next)), "step");
}

/**
 * If the open snapshot is not in that time, the largest one that is takes its place.
 * @param {number} from
 * @param {number} to
 */
function zoomBetween(from, to) {
  /** @param {Tree} tree */
  const isInside = (tree) => timeOf(tree) >= from && timeOf(tree) <= to;
  const open = allTrees[state.tree];
  const [largest = open] = data.run.trees.filter(isInside).sort((a, b) => b.bytes - a.bytes);
  change({ time: [from, to], tree: allTrees.indexOf(isInside(open) ? open : largest) });
}

class Timeline {
  plot = { left: 56, top: 24, width: 0, height: 0 };
  span = [0, 0];
  /** The bytes at the foot of the plot, and at its top. */
  base = 0;
  height = 1;
  hoveredMark = svg("path", { class: "hovered" });
  dragMark = svg("rect", { class: "dragged" });
  /** @type {number | null} Where the pointer went down. */
  dragStart = null;

  /**
   * @param {Run} run
   * @param {HTMLElement} element
   */
  constructor(run, element) {
    this.run = run;
    this.element = element;
    this.openable = run.trees.map(pointOf);
    this.isTimeless = !durationOf(run);
    element.hidden = false;
    element.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      this.dragStart = this.offsetOf(event);
      element.setPointerCapture(event.pointerId);
    });
    element.addEventListener("pointermove", (event) => this.hover(event));
    element.addEventListener("pointerup", (event) => this.release(event));
    element.addEventListener("pointerleave", () => this.unhover());
  }

  /** @param {MouseEvent} event */
  offsetOf({ clientX }) {
    const { left, width } = this.plot;
    return Math.max(
      left,
      Math.min(clientX - this.element.getBoundingClientRect().left, left + width),
    );
  }

  /** @param {number} time */
  xOfTime(time) {
    const [from, to] = this.span;
    return this.plot.left + ((time - from) / (to - from)) * this.plot.width;
  }

  /** @param {Point} point */
  x(point) {
    if (!this.isTimeless) return this.xOfTime(point.time);
    const { points } = this.run;
    return this.plot.left + ((points.indexOf(point) + 0.5) / points.length) * this.plot.width;
  }

  /** @param {number} bytes */
  y(bytes) {
    return this.plot.top + ((this.height - bytes) / (this.height - this.base)) * this.plot.height;
  }

  /** @param {Point} point */
  isInView({ time }) {
    return time >= this.span[0] && time <= this.span[1];
  }

  /**
   * @param {Point} point
   * @param {number} band
   */
  bottom(point, band) {
    return this.y(point.bytes.slice(0, band).reduce((sum, bytes) => sum + bytes, 0));
  }

  bytesAxis() {
    const { left, top, width, height } = this.plot;
    const units =
      data.unit === "bytes" ? BYTE_UNITS : ["blocks", "thousands", "millions", "billions"];
    const base = data.unit === "bytes" ? 1024 : 1000;
    const power = Math.min(Math.floor(Math.log(this.height) / Math.log(base)), units.length - 1);
    const scale = base ** power;
    const title = {
      transform: `translate(10 ${top + height / 2}) rotate(-90)`,
      "text-anchor": "middle",
    };
    const ticks = ticksBetween(
      this.base / scale,
      this.height / scale,
      height / TICK_SPACING.bytes,
      1 / scale,
    );
    return [
      ...ticks.flatMap(({ value, label }) => {
        const y = Math.round(this.y(value * scale)) + 0.5;
        return [
          svg("path", { class: "grid", d: `M${left - 4} ${y}h${width + 4}` }),
          svg("text", { x: left - 8, y: y + 4, "text-anchor": "end" }, label),
        ];
      }),
      svg("text", title, `${data.quantity} (${units[power]})`),
    ];
  }

  /** The names of as many runs as fit side by side, evenly spaced, and always of the last. */
  runLabels() {
    const { left, width } = this.plot;
    const longest = Math.max(8, Math.min(24, Math.floor(width / 3 / LETTER_WIDTH)));
    const labels = this.run.points
      .filter((point) => this.isInView(point))
      .map((point) => {
        const { name: whole = "" } = point;
        const name = whole.length > longest ? `…${whole.slice(1 - longest)}` : whole;
        const half = (name.length * LETTER_WIDTH) / 2;
        return { name, half, x: Math.max(half, Math.min(this.x(point), left + width + 10 - half)) };
      });
    /** @param {typeof labels} some */
    const fit = (some) =>
      some.every(({ x, half }, at) => !at || x - half > some[at - 1].x + some[at - 1].half + 8);
    for (let stride = 1; ; stride++) {
      const some = labels.filter((_, at) => (labels.length - 1 - at) % stride === 0);
      if (fit(some)) return some;
    }
  }

  timeAxis() {
    const { start, kind } = this.run.clock;
    const { unit, scale } = kind === data.run.clock.kind ? data.run.clock : this.run.clock;
    const { left, width } = this.plot;
    const foot = this.y(this.base);
    /** @type {(x: number, drop: number, text: string) => SVGElement} */
    const label = (x, drop, text) =>
      svg("text", { x, y: foot + drop, "text-anchor": "middle" }, text);
    const marks = this.openable
      .filter((point) => this.isInView(point))
      .map((point) => svg("circle", { class: "tree-mark", cx: this.x(point), cy: foot + 6, r: 2 }));
    if (this.isTimeless) {
      const words =
        this.run.points.length > 1 ? "Snapshots, all of one moment" : "The only snapshot";
      return [label(left + width / 2, 26, words), ...marks];
    }
    if (this.run.points[0].name !== undefined) {
      const names = this.runLabels().map(({ x, name }) => label(x, 22, name));
      return [...names, label(left + width / 2, 38, "Run"), ...marks];
    }
    const [from, to] = this.span.map((time) => (start + time) / scale);
    const ticks = ticksBetween(from, to, width / TICK_SPACING.time, Math.max(1 / scale, to / 1e12));
    return [
      ...ticks.map((tick) => label(this.xOfTime(tick.value * scale - start), 22, tick.label)),
      label(left + width / 2, 38, `Time (${unit})`),
      ...marks,
    ];
  }

  /**
   * @param {Point} point
   * @param {number} width
   */
  column(point, width) {
    const parts = data.bands.flatMap(({ color }, band) => {
      const y = this.bottom(point, band + 1);
      const box = { x: this.x(point) - width / 2, y, width, height: this.bottom(point, band) - y };
      return point.bytes[band] ? [svg("rect", { ...box, fill: color })] : [];
    });
    return svg("g", {}, ...parts);
  }

  bands() {
    const points = visiblePoints(this.run);
    if (this.isTimeless) {
      return points.map((point) =>
        this.column(point, (this.plot.width * 0.8) / (points.length + 2)),
      );
    }
    /** @param {number} band */
    const edge = (band) =>
      points.map((point) => `${this.x(point).toFixed(1)},${this.bottom(point, band).toFixed(1)}`);
    const areas = data.bands.flatMap(({ color }, band) => {
      if (!points.some(({ bytes }) => bytes[band])) return [];
      const corners = [...edge(band + 1), ...edge(band).reverse()];
      return [svg("polygon", { fill: color, points: corners.join(" ") })];
    });
    areas.push(...this.veil(points));
    areas.push(svg("polyline", { class: "total", points: edge(data.bands.length).join(" ") }));
    // A lone tree has no neighbour to span an area with.
    if (this.run.treeCount === 1) areas.push(this.column(this.openable[0], 12));
    return areas;
  }

  /**
   * Pales what comes after the last tree, where the bands only carry that tree's owners on.
   * @param {Point[]} points
   */
  veil(points) {
    const last = this.run.points.filter(({ hasTree }) => hasTree).pop();
    const after = points.filter(({ time }) => last && time >= last.time);
    if (after.length < 2) return [];
    const tops = after.map((point) => `${this.x(point)},${this.y(totalOf(point))}`);
    const feet = [after[after.length - 1], after[0]].map(
      (point) => `${this.x(point)},${this.y(0)}`,
    );
    return [svg("polygon", { class: "estimate", points: [...tops, ...feet].join(" ") })];
  }

  growthMark() {
    const { ends } = data.growth;
    if (this.run !== data.run || !ends.length || this.isTimeless) return [];
    const [start, end] = ends.map(({ time }) => this.xOfTime(time));
    const [left, right] = [this.plot.left, this.plot.left + this.plot.width];
    if (end < left || start > right) return [];
    const middle = (Math.max(start, left) + Math.min(end, right)) / 2;
    return [
      svg("path", { class: "window", d: `M${start} 21v-5H${end}v5` }),
      this.label(middle, 11, "window", "tested for growth"),
    ];
  }

  /**
   * Centred on x, as far as the plot allows.
   * @param {number} x
   * @param {number} y
   * @param {string} className
   * @param {string} text
   */
  label(x, y, className, text) {
    const { left, width } = this.plot;
    const half = text.length * 3.8;
    x = Math.min(Math.max(x, left + half), left + width - half);
    return svg("text", { class: className, x, y, "text-anchor": "middle" }, text);
  }

  openMark() {
    const open = this.openable.find((point) => point === pointOf(allTrees[state.tree]));
    if (!open || allTrees.length < 2 || !this.isInView(open)) return [];
    const d = `M${this.x(open)} ${this.y(this.bytesAt(open))}V${this.y(this.base) + 2}l4 7h-8l4 -7`;
    return [svg("path", { class: "selected", d })];
  }

  marks() {
    const peak = this.run.points[this.run.peak];
    const marks = this.openMark();
    if (this.isInView(peak)) {
      const [x, y] = [this.x(peak), this.y(totalOf(peak))];
      marks.push(svg("circle", { class: "peak", cx: x, cy: y, r: 4 }));
      const word = this.run.knowsPeak ? "peak" : "largest";
      marks.push(this.label(x, y - 9, "peak", `${word} ${size(totalOf(peak))}`));
    }
    return marks;
  }

  /** The peak's label needs room above it. */
  scale() {
    const most = Math.max(1, ...chartedRuns.flatMap(visiblePoints).map(totalOf));
    this.height = most * (1 + 22 / this.plot.height);
  }

  title() {
    if (!data.baseline) return "";
    return this.run === data.run ? this.run.file : `Baseline: ${this.run.file}`;
  }

  /**
   * What is drawn at a point.
   * @param {Point} point
   */
  bytesAt(point) {
    return totalOf(point);
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.element;
    const { plot } = this;
    plot.width = Math.max(width - plot.left - 10, 1);
    plot.height = Math.max(height - plot.top - 42, 1);
    this.span = spanOf(this.run);
    this.scale();
    const box = { x: plot.left, y: 0, width: plot.width, height };
    const viewBox = Object.values(box).join(" ");
    const clipped = svg(
      "svg",
      { ...box, viewBox },
      svg("g", {}, ...this.bands()),
      ...this.growthMark(),
    );
    const layers = [...this.bytesAxis(), ...this.timeAxis(), clipped, ...this.marks()];
    if (this.title())
      layers.push(svg("text", { class: "title", x: plot.left, y: -4 }, this.title()));
    this.element.replaceChildren(
      svg("svg", { width, height }, ...layers, this.hoveredMark, this.dragMark),
    );
  }

  /**
   * Height counts a little, to choose among snapshots of nearly the same time.
   * @param {MouseEvent} event
   * @param {Point[]} points
   */
  nearest(event, points) {
    const box = this.element.getBoundingClientRect();
    /** @param {Point} point */
    const distance = (point) =>
      Math.abs(box.left + this.x(point) - event.clientX) +
      Math.abs(box.top + this.y(this.bytesAt(point)) - event.clientY) / 30;
    return points.reduce((best, point) => (distance(point) < distance(best) ? point : best));
  }

  /**
   * @param {MouseEvent} event
   * @returns {number[] | null} Its ends, in pixels.
   */
  dragged(event) {
    const canZoom = !this.isTimeless && this.run.clock.kind === data.run.clock.kind;
    if (this.dragStart === null || !canZoom) return null;
    const ends = [this.dragStart, this.offsetOf(event)].sort((a, b) => a - b);
    return ends[1] - ends[0] < SHORTEST_DRAG ? null : ends;
  }

  /** @param {PointerEvent} event */
  release(event) {
    if (this.dragStart === null) return;
    const ends = this.dragged(event);
    this.unhover();
    if (ends) {
      const [start, end] = this.span;
      const [from, to] = ends.map(
        (x) => start + ((x - this.plot.left) / this.plot.width) * (end - start),
      );
      zoomBetween(Math.floor(from), Math.ceil(to));
    } else if (this.openable.length) {
      const point = this.nearest(event, this.openable);
      change(openTree(allTrees.findIndex((tree) => pointOf(tree) === point)), "step");
    }
  }

  /**
   * The point under the pointer, and its tooltip.
   * @param {PointerEvent} event
   */
  describe(event) {
    const point = this.nearest(event, this.run.points);
    const lines = [
      html("strong", "", `${titleOf(point)}: ${amount(totalOf(point))}`),
      partsOf(point),
      point.when && `at ${point.when}`,
    ];
    if (this.openable.length && !this.openable.includes(point)) {
      const other = this.nearest(event, this.openable);
      const reason = point.hasTree
        ? "Its tree was left out"
        : "No tree, so its owners are estimated";
      lines.push(html("span", "faint", `${reason}; a click opens ${nameOf(other)}`));
    }
    return { point, lines };
  }

  /** @param {PointerEvent} event */
  hover(event) {
    const { top, height } = this.plot;
    const ends = this.dragged(event);
    if (ends) {
      const box = { x: ends[0], y: top, width: ends[1] - ends[0], height };
      for (const [name, value] of Object.entries(box)) this.dragMark.setAttribute(name, `${value}`);
    }
    const { point, lines } = this.describe(event);
    this.hoveredMark.setAttribute(
      "d",
      this.isInView(point) ? `M${this.x(point)} ${top}v${height}` : "",
    );
    showTooltip(event, ...lines);
  }

  unhover() {
    this.dragStart = null;
    this.dragMark.removeAttribute("width");
    this.hoveredMark.removeAttribute("d");
    hideTooltip();
  }
}
