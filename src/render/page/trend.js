// The bytes of what is picked or searched for, tree by tree and on a scale of their own.
/* global data, pointOf, titleOf, allGrowers, matchedBytes, Timeline, placeTrend, byId, html, svg,
   amount, exactSize, visiblePoints */
/* exported Trend */

/**
 * @typedef {object} Series
 * @property {string} title
 * @property {Map<Point, number | null>} sizes Null where the tree shows none, but may hide some.
 * @property {number | null} [old] In the baseline.
 */

/**
 * @param {string} title
 * @param {(tree: Tree) => number} measure
 * @returns {Series}
 */
function measureTrees(title, measure) {
  /** @param {Tree} tree */
  const sizeIn = (tree) => measure(tree) || (tree.mostHidden ? null : 0);
  const sizes = new Map(data.run.trees.map((tree) => [pointOf(tree), sizeIn(tree)]));
  return { title, sizes, old: data.baseline && sizeIn(data.baseline.trees[0]) };
}

/**
 * @param {View} view
 * @returns {Series | null}
 */
function seriesOf({ state, search }) {
  const { owner } = state;
  const ownerName = data.owners[owner]?.name;
  const grower = allGrowers()[state.grower];
  if (search) {
    const title = `Stacks ${ownerName ? `of ${ownerName} ` : ""}that match ${state.search.trim()}`;
    return measureTrees(title, (tree) => matchedBytes(tree, search, owner));
  }
  if (grower) {
    const points = data.run.points.filter(({ hasTree }) => hasTree);
    return {
      title: `The paths of ${grower.name} that gained${grower.caller && `, from ${grower.caller}`}`,
      sizes: new Map(points.map((point, index) => [point, grower.sizes[index]])),
    };
  }
  if (owner < 0) return null;
  const title = `All that ${ownerName} owns`;
  return measureTrees(title, ({ rows }) => rows.find(([each]) => each === owner)?.[1] ?? 0);
}

class Trend extends Timeline {
  /** It is kept here, since the list that it stands in may drop it. */
  panel = byId("trend");
  /** @type {Series} */
  series = { title: "", sizes: new Map() };

  constructor() {
    super(data.run, byId("trend-chart"));
  }

  /** @param {View} view */
  show(view) {
    const series = this.run.hasTimeline && this.run.trees.length > 1 ? seriesOf(view) : null;
    placeTrend(this.panel);
    this.panel.hidden = !series;
    if (!series) return;
    this.series = series;
    const sizes = [...series.sizes.values()];
    const most = sizes.reduce((a, b) => Math.max(a ?? 0, b ?? 0)) ?? 0;
    const last = sizes[sizes.length - 1];
    byId("trend-title").textContent = series.title;
    byId("trend-note").textContent = [
      `At most ${exactSize(most)}; ${last === null ? "not shown" : exactSize(last)} in the last tree.`,
      series.old ? ` The dashed line is the baseline's ${exactSize(series.old)}.` : "",
      sizes.includes(null) ? " A hollow dot is a tree that shows none, but may hide some." : "",
    ].join("");
    this.draw();
  }

  /** @param {Point} point */
  bytesAt(point) {
    return this.series.sizes.get(point) ?? 0;
  }

  points() {
    return visiblePoints(this.run, [...this.series.sizes.keys()]);
  }

  /** A small rise on a large size would be lost, so there the axis does not start at 0. */
  scale() {
    const sizes = this.points().map((point) => this.bytesAt(point));
    if (this.series.old) sizes.push(this.series.old);
    const most = Math.max(1, ...sizes);
    const least = Math.min(most, ...sizes);
    this.base = least > most / 2 && least < most ? least - (most - least) / 10 : 0;
    this.height = most + (most - this.base) / 20;
  }

  bands() {
    const corners = this.points().map((point) => `${this.x(point)},${this.y(this.bytesAt(point))}`);
    const line = svg("polyline", { class: "spark", points: corners.join(" ") });
    if (!this.series.old) return [line];
    const d = `M${this.plot.left} ${this.y(this.series.old)}h${this.plot.width}`;
    return [svg("path", { class: "old", d }), line];
  }

  marks() {
    const dots = this.points()
      .filter((point) => this.isInView(point))
      .map((point) => {
        const kind = this.series.sizes.get(point) === null ? "dot hollow" : "dot";
        const [cx, cy] = [this.x(point), this.y(this.bytesAt(point))];
        return svg("circle", { class: kind, cx, cy, r: 2.5 });
      });
    return [...this.openMark(), ...dots];
  }

  title() {
    return "";
  }

  /** @param {PointerEvent} event */
  describe(event) {
    const point = this.nearest(event, [...this.series.sizes.keys()]);
    const isHidden = this.series.sizes.get(point) === null;
    const figure = isHidden ? "none is shown" : amount(this.bytesAt(point));
    const lines = [html("strong", "", `${titleOf(point)}: ${figure}`)];
    return { point, lines: [...lines, point.when && `at ${point.when}`] };
  }
}
