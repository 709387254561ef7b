// What the page says at a glance: how big the peak was and when, who owned it, and what grew.
/* global allCounts, data, momentOf, nameOf, NOUN, treeWhole, allFrames, pointOf, totalOf, changeCount,
   byId, html, size, exactSize, exactChange, percentOf, counted, partsOf, nameAndPlace, fillCard,
   replaceRows, ownerButton, drawGrowth, NAMELESS */
/* exported drawHeader, drawCards */

const COUNT_TITLES = {
  bytes: "Live bytes",
  blocks: "Live blocks",
  allocated_bytes: "Allocated bytes",
  allocated_blocks: "Allocations",
};

const atPeak = () => (data.run.knowsPeak ? "at the peak" : "in the largest snapshot here");

function drawPeak() {
  const { points, peak, hasTimeline } = data.run;
  const point = points[peak];
  const total = totalOf(point);
  const duration = hasTimeline && NOUN !== "run" ? points[points.length - 1].time : 0;
  const progress = duration ? ` (${Math.round((100 * point.time) / duration)}%\u00a0through)` : "";
  const old = data.baseline && totalOf(data.baseline.points[data.baseline.peak]);
  const lines = [
    partsOf(point),
    data.isCumulative ? "Over the whole run" : `${momentOf(point)}${progress}`,
    old === undefined ? "" : `${exactChange(total - old)} from the baseline's ${exactSize(old)}`,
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
    const reason = tree ? `The ${treeWhole} shows no owner.` : `No ${NOUN} has a tree.`;
    fillCard("largest", "Largest owner", ["Unknown"], html("p", "", reason));
    return;
  }
  const [owner, bytes, line] = tree.rows[0];
  const point = pointOf(tree);
  const total = totalOf(point);
  const isPeak = tree.point === peak && data.run.knowsPeak;
  const where = isPeak ? "at the peak" : `in ${nameOf(point)}`;
  const most = point.stacks > total / 2 ? `, which is ${percentOf(point.stacks, total)} stack` : "";
  const ofTotal = `${percentOf(bytes, total)} of the ${isPeak ? "peak" : NOUN}${most}`;
  fillCard(
    "largest",
    data.isCumulative ? "Largest owner" : `Largest owner ${where}`,
    [size(bytes), html("span", "faint", ` ${percentOf(bytes, tree.bytes)} of the ${treeWhole}`)],
    ownerButton(owner, [nameAndPlace({ ...data.owners[owner], line })]),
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
function sourceOf({ file, snapshotCount, treeCount, points }) {
  const noun = points[0].name === undefined ? "snapshot" : "run";
  return `${file} · ${counted(snapshotCount, noun)} · ${counted(treeCount, "tree")}`;
}

/**
 * Each count has its own answer, so its button gives the total and the largest owner.
 * @param {Data} count
 * @param {string} title
 */
function countButton(count, title) {
  const { points, chosen, trees } = count.run;
  const tree = trees.find(({ point }) => point === chosen);
  const [owner = -1, bytes = 0] = tree?.rows[0] ?? [];
  const share = `${percentOf(bytes, tree?.bytes ?? 0)} `;
  const button = html(
    "button",
    "panel",
    html("span", "faint", title),
    html("strong", "", size(points[chosen].heap, count.unit)),
    html(
      "span",
      "clipped",
      ...(bytes ? [share, html("span", "name", count.owners[owner].name)] : []),
    ),
  );
  button.dataset.key = count.count;
  button.setAttribute("aria-pressed", `${count === data}`);
  button.addEventListener("click", () => changeCount(count));
  return button;
}

function drawCounts() {
  const buttons = Object.entries(COUNT_TITLES).flatMap(([key, title]) =>
    allCounts.filter(({ count }) => count === key).map((count) => countButton(count, title)),
  );
  byId("counts").hidden = buttons.length < 2;
  if (buttons.length > 1) replaceRows(byId("counts"), buttons);
}

/** All that changes only with the count. */
function drawHeader() {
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
    (allCounts[0].warnings ?? []).map((warning) => `Warning: ${warning}`),
  );
  drawCounts();
  drawPeak();
}

/** Whole runs are not tested for growth. This is what a reader asks of them instead. */
function drawChangeOverRuns() {
  const { points, trees } = data.run;
  const [first, last] = [points[0], points[points.length - 1]];
  const [old, now] = [first, last].map((point) => trees.find((tree) => pointOf(tree) === point));
  const before = new Map(old?.rows.map(([owner, bytes]) => [owner, bytes]));
  const [most] = (old && now ? now.rows : [])
    .map(([owner, bytes]) => ({ owner, rise: bytes - (before.get(owner) ?? old?.mostHidden ?? 0) }))
    .filter(({ rise }) => rise > 0)
    .sort((a, b) => b.rise - a.rise);
  const name = most && nameAndPlace(data.owners[most.owner]);
  name?.append(html("span", "place note", "rose most"));
  fillCard(
    "growth",
    "Change since the first run",
    [exactChange(totalOf(last) - totalOf(first))],
    ...(most ? [ownerButton(most.owner, [name])] : []),
    html("p", "", `From ${first.name} to ${last.name}`),
  );
}

function drawCards() {
  drawLargestOwner();
  if (NOUN === "run") drawChangeOverRuns();
  else drawGrowth();
}
