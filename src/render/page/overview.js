// What the page says at a glance: how big the peak was and when, who owned it, and what grew.
/* global data, momentOf, treeWhole, allFrames, pointOf, totalOf, byId, html, svg, size, exactSize,
   signedSize, percentOf, counted, partsOf, nameAndPlace, NAMELESS */
/* exported drawOverview */

/**
 * @param {string} id
 * @param {string} title
 * @param {(Node | string)[]} headline
 * @param {...Node} lines
 */
function fillCard(id, title, headline, ...lines) {
  byId(id).replaceChildren(html("h2", "", title), html("p", "headline", ...headline), ...lines);
}

const atPeak = () => (data.run.knowsPeak ? "at the peak" : "in the largest snapshot here");

function drawPeak() {
  const { points, peak, hasTimeline } = data.run;
  const point = points[peak];
  const total = totalOf(point);
  const duration = hasTimeline ? points[points.length - 1].time : 0;
  const progress = duration ? ` (${Math.round((100 * point.time) / duration)}%\u00a0through)` : "";
  const old = data.baseline && totalOf(data.baseline.points[data.baseline.peak]);
  const lines = [
    partsOf(point),
    data.isCumulative ? "Over the whole run" : `${momentOf(point)}${progress}`,
    old === undefined ? "" : `${signedSize(total - old)} from the baseline's ${size(old)}`,
  ];
  fillCard(
    "peak",
    data.isCumulative ? data.quantity : `${data.quantity} ${atPeak()}`,
    [
      size(total),
      html("span", "faint", size(total) === exactSize(total) ? "" : ` ${exactSize(total)}`),
    ],
    ...lines.filter(Boolean).map((line) => html("p", "", line)),
  );
}

function drawLargestOwner() {
  const { trees, peak, chosen } = data.run;
  const tree =
    trees.find(({ point }) => point === peak) ?? trees.find(({ point }) => point === chosen);
  if (!tree?.rows.length) {
    const reason = tree ? `The ${treeWhole} shows no owner.` : "No snapshot has a tree.";
    fillCard("largest", "Largest owner", ["Unknown"], html("p", "", reason));
    return;
  }
  const [owner, bytes, line] = tree.rows[0];
  const point = pointOf(tree);
  const total = totalOf(point);
  const isPeak = tree.point === peak && data.run.knowsPeak;
  const where = isPeak ? "at the peak" : `in snapshot ${point.number}`;
  const most = point.stacks > total / 2 ? `, which is ${percentOf(point.stacks, total)} stack` : "";
  const ofTotal = `${percentOf(bytes, total)} of the ${isPeak ? "peak" : "snapshot"}${most}`;
  fillCard(
    "largest",
    data.isCumulative ? "Largest owner" : `Largest owner ${where}`,
    [size(bytes), html("span", "faint", ` ${percentOf(bytes, tree.bytes)} of the ${treeWhole}`)],
    html("p", "clipped", nameAndPlace({ ...data.owners[owner], line })),
    html("p", "", total > tree.bytes ? ofTotal : ""),
  );
}

/** @param {number[]} sizes */
function sparkline(sizes) {
  const [width, height] = [90, 20];
  const most = Math.max(1, ...sizes);
  const corners = sizes.map(
    (bytes, index) =>
      `${1 + (index / (sizes.length - 1)) * width},${1 + (1 - bytes / most) * height}`,
  );
  const line = svg("polyline", { class: "spark", points: corners.join(" ") });
  return svg("svg", { width: width + 2, height: height + 2, "aria-hidden": "true" }, line);
}

/** @param {Grower} grower */
function growerName(grower) {
  const name = nameAndPlace(grower);
  if (grower.caller)
    name.append(html("span", "place", "from"), html("span", "served", grower.caller));
  return name;
}

function otherGrowers() {
  const { rows, count } = data.growth;
  const lines = rows
    .slice(1)
    .map((row) => html("p", "clipped", `+${size(row.growth)} `, growerName(row)));
  if (count > rows.length) lines.push(html("p", "aside", "msprint growth lists them all"));
  return html("details", "", html("summary", "", `and ${count - 1} more`), ...lines);
}

/** Gives the change in the whole heap too, which can rise even if no owner grows steadily. */
function growthWindow() {
  const [from, to] = data.growth.ends;
  const stack = to.stacks === from.stacks ? "" : `, stack ${signedSize(to.stacks - from.stacks)}`;
  const ends = `From snapshot ${from.number} to ${to.number} (${counted(data.growth.treeCount, "tree")})`;
  return html("p", "", `${ends}: ${data.whole} ${signedSize(to.heap - from.heap)}${stack}`);
}

function drawGrowth() {
  const { rows, count, ends } = data.growth;
  const title = "Steady growth";
  if (!ends.length) {
    const reason = data.run.hasTimeline
      ? "There are too few trees to tell."
      : "This profile has no timeline.";
    fillCard("growth", title, ["Unknown"], html("p", "", reason));
  } else if (!count) {
    fillCard("growth", title, ["None"], html("p", "", "No owner grows steadily."), growthWindow());
  } else {
    fillCard(
      "growth",
      title,
      [signedSize(rows[0].growth), sparkline(rows[0].sizes)],
      html("p", "clipped", growerName(rows[0])),
      growthWindow(),
      ...(count > 1 ? [otherGrowers()] : []),
    );
  }
}

/**
 * @param {string} id
 * @param {string[]} sentences
 */
function fillList(id, sentences) {
  byId(id).replaceChildren(...sentences.map((sentence) => html("li", "", sentence)));
}

/** @param {Run} run */
function sourceOf({ file, snapshotCount, treeCount }) {
  return `${file} · ${counted(snapshotCount, "snapshot")} · ${counted(treeCount, "tree")}`;
}

function drawOverview() {
  const { run, baseline } = data;
  const total = size(totalOf(run.points[run.peak]));
  document.title = `${run.command || run.file}: ${total} ${data.isCumulative ? "in all" : atPeak()}`;
  byId("command").textContent = run.command || run.file;
  byId("origin").textContent = sourceOf(run) + (baseline ? `, against ${sourceOf(baseline)}` : "");
  byId("version").textContent = `Made by msprint ${data.version}`;
  byId("nameless").textContent = allFrames.some(({ name }) => name.startsWith("???"))
    ? NAMELESS
    : "";
  fillList("notes", data.notes);
  fillList(
    "warnings",
    data.warnings.map((warning) => `Warning: ${warning}`),
  );
  drawPeak();
  drawLargestOwner();
  drawGrowth();
}
