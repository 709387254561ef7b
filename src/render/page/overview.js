// What the page says at a glance: how big the peak was and when, who owned it, and what grew.
/* global data, momentOf, treeWhole, allFrames, pointOf, totalOf, byId, html, size, exactSize,
   signedSize, percentOf, counted, partsOf, nameAndPlace, fillCard, drawGrowth, NAMELESS */
/* exported drawOverview */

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
