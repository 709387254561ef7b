// A run's total over time, stacked by owner. A run and its baseline are drawn to the same scales,
// so that the eye can compare them.
/* global data, allTrees, pointOf, totalOf, nameOf, titleOf, state, change, html, svg, size, amount,
   partsOf, showTooltip, hideTooltip, chartedRuns, durationOf, spanOf, visiblePoints, zoomBetween,
   openTree, bytesAxis, timeAxis */
/* exported Timeline */

const SHORTEST_DRAG = 6;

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
    const most = Math.max(1, ...chartedRuns.flatMap((run) => visiblePoints(run)).map(totalOf));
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
    const layers = [...bytesAxis(this), ...timeAxis(this), clipped, ...this.marks()];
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
