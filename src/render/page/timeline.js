// The run's total over time, stacked by owner, and its legend.
/* global data, byId, html, svg, size, exactSize, nameAndPlace, swatch, showTooltip, hideTooltip */
/* exported Timeline */

class Timeline {
  element = byId("timeline");
  plot = { left: 56, top: 8, width: 0, height: 0 };
  selected = data.chosen;
  selectedMark = svg("path", { class: "selected" });
  hoveredMark = svg("path", { class: "hovered" });
  /** The points whose trees can be opened. */
  openable = data.trees.map((tree) => tree.point);

  /** @param {(tree: number) => void} onPick */
  constructor(onPick) {
    this.element.addEventListener("pointermove", (event) => this.hover(event));
    this.element.addEventListener("pointerleave", () => this.unhover());
    this.element.addEventListener("click", (event) => {
      if (this.openable.length) onPick(this.openable.indexOf(this.nearest(event, this.openable)));
    });
    new ResizeObserver(() => this.draw()).observe(this.element);
    if (this.openable.length > 1) {
      const estimates =
        data.treeCount < data.snapshotCount ? " Between them, owners are estimated." : "";
      byId("timeline-hint").textContent =
        `Click to open a snapshot. Dots on the time axis mark those with a tree.${estimates}`;
    }
    this.draw();
    this.select(data.chosen);
  }

  /** @param {number} position */
  x(position) {
    return this.plot.left + (position / 1000) * this.plot.width;
  }

  /** @param {number} bytes */
  y(bytes) {
    return this.plot.top + (1 - bytes / data.bytesAxis.length) * this.plot.height;
  }

  /**
   * @param {Point} point
   * @param {number} band
   */
  bottom(point, band) {
    return this.y(point.bytes.slice(0, band).reduce((sum, bytes) => sum + bytes, 0));
  }

  /** @param {number} band */
  edge(band) {
    return data.points.map(
      (point) => `${this.x(point.position).toFixed(1)},${this.bottom(point, band).toFixed(1)}`,
    );
  }

  bytesAxis() {
    const { left, top, width, height } = this.plot;
    const title = {
      transform: `translate(10 ${top + height / 2}) rotate(-90)`,
      "text-anchor": "middle",
    };
    return [
      ...data.bytesAxis.ticks.flatMap(({ position, label }) => {
        const y = Math.round(top + (1 - position / 1000) * height) + 0.5;
        return [
          svg("path", { class: "grid", d: `M${left - 4} ${y}h${width + 4}` }),
          svg("text", { x: left - 8, y: y + 4, "text-anchor": "end" }, label),
        ];
      }),
      svg("text", title, `${data.quantity} (${data.bytesAxis.unit})`),
    ];
  }

  timeAxis() {
    const { ticks, unit, length } = data.timeAxis;
    const foot = this.y(0);
    const room = ticks.reduce((most, tick) => Math.max(most, tick.label.length * 7 + 12), 0);
    const stride = Math.ceil((room * ticks.length) / this.plot.width);
    const timeless = data.points.length > 1 ? "Snapshots, all of one moment" : "The only snapshot";
    /** @type {(position: number, drop: number, text: string) => SVGElement} */
    const label = (position, drop, text) =>
      svg("text", { x: this.x(position), y: foot + drop, "text-anchor": "middle" }, text);
    return [
      ...ticks
        .filter((_, i) => i % stride === 0)
        .map((tick) => label(tick.position, 22, tick.label)),
      label(500, length ? 38 : 26, length ? `Time (${unit})` : timeless),
      ...this.openable.map((point) =>
        svg("circle", {
          class: "tree-mark",
          cx: this.x(data.points[point].position),
          cy: foot + 6,
          r: 2,
        }),
      ),
    ];
  }

  /**
   * @param {Point} point
   * @param {number} width
   */
  column(point, width) {
    const parts = data.bands.flatMap(({ color }, band) => {
      const y = this.bottom(point, band + 1);
      const box = {
        x: this.x(point.position) - width / 2,
        y,
        width,
        height: this.bottom(point, band) - y,
      };
      return point.bytes[band] ? [svg("rect", { ...box, fill: color })] : [];
    });
    return svg("g", {}, ...parts);
  }

  bands() {
    if (!data.timeAxis.length) {
      return data.points.map((point) =>
        this.column(point, (this.plot.width * 0.8) / (data.points.length + 2)),
      );
    }
    const areas = data.bands.flatMap(({ color, most }, band) => {
      if (!most) return [];
      const corners = [...this.edge(band + 1), ...this.edge(band).reverse()];
      return [svg("polygon", { fill: color, points: corners.join(" ") })];
    });
    areas.push(svg("polyline", { class: "total", points: this.edge(data.bands.length).join(" ") }));
    // A lone tree has no neighbour to span an area with.
    if (data.treeCount === 1) areas.push(this.column(data.points[data.chosen], 12));
    return areas;
  }

  peakMark() {
    const { position, total } = data.points[data.peak];
    const [x, y] = [this.x(position), this.y(total)];
    const halfLabel = 52;
    const labelX = Math.min(Math.max(x, this.x(0) + halfLabel), this.x(1000) - halfLabel + 8);
    return [
      svg("circle", { class: "peak", cx: x, cy: y, r: 4 }),
      svg(
        "text",
        { class: "peak", x: labelX, y: y - 9, "text-anchor": "middle" },
        `peak ${size(total)}`,
      ),
    ];
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.element;
    this.plot.width = Math.max(width - this.plot.left - 10, 1);
    this.plot.height = Math.max(height - this.plot.top - 42, 1);
    const layers = [this.bytesAxis(), this.timeAxis(), this.bands(), this.peakMark()];
    const groups = layers.map((layer) => svg("g", {}, ...layer));
    this.element.replaceChildren(
      svg("svg", { width, height }, ...groups, this.hoveredMark, this.selectedMark),
    );
    this.markSelected();
  }

  markSelected() {
    if (this.openable.length < 2) return;
    const { position, total } = data.points[this.selected];
    const [x, foot] = [this.x(position), this.y(0)];
    this.selectedMark.setAttribute("d", `M${x} ${this.y(total)}V${foot + 2}l4 7h-8l4 -7`);
  }

  /** @param {number} point */
  select(point) {
    this.selected = point;
    this.markSelected();
    this.drawLegend(data.points[point]);
  }

  /**
   * In the order of the stack, so that a band can be found without its colour.
   * @param {Point} point
   */
  drawLegend(point) {
    const rows = data.bands.flatMap((band, number) => {
      const name = band.isOwner ? nameAndPlace(band) : html("span", "clipped aside", band.name);
      const figure = html("span", "figure", point.bytes[number] ? size(point.bytes[number]) : "–");
      return band.most ? [html("li", "", swatch(band.color), name, figure)] : [];
    });
    byId("legend-title").textContent = `Snapshot ${point.number}: ${size(point.total)}`;
    byId("legend").replaceChildren(...rows.reverse());
  }

  /**
   * Height counts a little, to choose among snapshots of nearly the same time.
   * @param {MouseEvent} event
   * @param {number[]} points
   */
  nearest(event, points) {
    const box = this.element.getBoundingClientRect();
    /** @param {number} point */
    const distance = (point) =>
      Math.abs(box.left + this.x(data.points[point].position) - event.clientX) +
      Math.abs(box.top + this.y(data.points[point].total) - event.clientY) / 30;
    return points.reduce((best, point) => (distance(point) < distance(best) ? point : best));
  }

  /** @param {PointerEvent} event */
  hover(event) {
    const index = this.nearest(event, [...data.points.keys()]);
    const point = data.points[index];
    const lines = [
      html("strong", "", `Snapshot ${point.number}: ${size(point.total)}`),
      `${exactSize(point.total)} at ${point.when}`,
    ];
    if (this.openable.length && !this.openable.includes(index)) {
      const other = data.points[this.nearest(event, this.openable)];
      const reason = point.hasTree ? "Its tree was left out" : "No tree";
      lines.push(html("span", "faint", `${reason}; a click opens snapshot ${other.number}`));
    }
    this.hoveredMark.setAttribute("d", `M${this.x(point.position)} ${this.plot.top}V${this.y(0)}`);
    showTooltip(event, ...lines);
  }

  unhover() {
    this.hoveredMark.removeAttribute("d");
    hideTooltip();
  }
}
