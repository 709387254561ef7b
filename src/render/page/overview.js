// What the page says at a glance: how big the peak was and when, who owned it, and what grew.
/* global data, byId, html, svg, size, exactSize, share, counted, nameAndPlace */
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

function drawPeak() {
  const peak = data.points[data.peak];
  const progress = data.timeAxis.length ? ` (${Math.round(peak.position / 10)}%\u00a0through)` : "";
  fillCard(
    "peak",
    `Peak ${data.quantity.toLowerCase()}`,
    [size(peak.total), html("span", "faint", ` ${exactSize(peak.total)}`)],
    html("p", "", `Snapshot ${peak.number}, at ${peak.when}${progress}`),
  );
}

function drawLargestOwner() {
  const tree =
    data.trees.find(({ point }) => point === data.peak) ??
    data.trees.find(({ point }) => point === data.chosen);
  if (!tree?.shares.length) {
    const reason = tree ? "The tree shows no owner." : "No snapshot has a tree.";
    fillCard("largest", "Largest owner", ["Unknown"], html("p", "", reason));
    return;
  }
  const [owner, bytes, line] = tree.shares[0];
  const where =
    tree.point === data.peak ? "at the peak" : `in snapshot ${data.points[tree.point].number}`;
  fillCard(
    "largest",
    `Largest owner ${where}`,
    [size(bytes), html("span", "faint", ` ${share(bytes, tree.bytes)} of the tree`)],
    html("p", "clipped", nameAndPlace({ ...data.owners[owner], line })),
  );
}

/** @param {Grower["series"]} series */
function sparkline(series) {
  const [width, height] = [90, 20];
  const times = series.map(([time]) => time);
  const start = Math.min(...times);
  const duration = Math.max(...times) - start || 1;
  const most = Math.max(1, ...series.map(([, bytes]) => bytes));
  const corners = series.map(
    ([time, bytes]) =>
      `${1 + ((time - start) / duration) * width},${1 + (1 - bytes / most) * height}`,
  );
  const line = svg("polyline", { class: "spark", points: corners.join(" ") });
  return svg("svg", { width: width + 2, height: height + 2, "aria-hidden": "true" }, line);
}

function otherGrowers() {
  const { rows, count } = data.growth;
  const lines = rows
    .slice(1)
    .map((row) => html("p", "clipped", `+${size(row.growth)} `, nameAndPlace(row)));
  if (count > rows.length) lines.push(html("p", "aside", "msprint growth lists them all"));
  return html("details", "", html("summary", "", `and ${count - 1} more`), ...lines);
}

function drawGrowth() {
  const { rows, count, hasEnoughTrees, treesFitted } = data.growth;
  const title = "Steady growth";
  const window = `over the last ${counted(treesFitted, "tree")}`;
  if (!hasEnoughTrees) {
    fillCard("growth", title, ["Unknown"], html("p", "", "There are too few trees to tell."));
  } else if (!count) {
    fillCard("growth", title, ["None"], html("p", "", `No owner grows steadily ${window}.`));
  } else {
    fillCard(
      "growth",
      `${title} ${window}`,
      [`+${size(rows[0].growth)}`, sparkline(rows[0].series)],
      html("p", "clipped", nameAndPlace(rows[0])),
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

function drawOverview() {
  document.title = `${data.command || data.file}: ${size(data.points[data.peak].total)} at the peak`;
  byId("command").textContent = data.command || data.file;
  byId("origin").textContent =
    `${data.file} · ${counted(data.snapshotCount, "snapshot")} · ${counted(data.treeCount, "tree")}`;
  byId("version").textContent = `Made by msprint ${data.version}`;
  fillList("notes", [...data.notes, ...data.thinning]);
  fillList(
    "warnings",
    data.warnings.map((warning) => `Warning: ${warning}`),
  );
  drawPeak();
  drawLargestOwner();
  drawGrowth();
}
