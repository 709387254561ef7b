// What gained memory, as `msprint growth` has it: first what keeps growing, then what has stopped.
/* global data, byId, html, svg, exactSize, exactChange, signedSize, counted, nameAndPlace,
   fillCard, replaceRows, growerButton */
/* exported drawGrowth */

const SHAPE_NOTES = {
  growing: "",
  stopped: "",
  too_late: "too late to tell",
  traded: "replaces another path",
};

/** @param {Grower} grower */
function sparkline({ sizes }) {
  const [width, height] = [90, 16];
  const times = data.run.points.filter(({ hasTree }) => hasTree).map(({ time }) => time);
  const most = Math.max(1, ...sizes.map(Number));
  const duration = times[times.length - 1] || 1;
  const corners = sizes.flatMap((bytes, index) =>
    bytes === null
      ? []
      : `${1 + (times[index] / duration) * width},${1 + (1 - bytes / most) * height}`,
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

/** @param {Grower} grower */
function growerRow(grower) {
  const name = growerName(grower);
  name.append(html("span", "place note", SHAPE_NOTES[grower.shape]));
  const ends = [grower.start, grower.end].map((bytes) =>
    bytes === null ? "0?" : exactSize(bytes),
  );
  const gain = html("span", "figure step", exactChange(grower.growth));
  gain.classList.toggle("rose", grower.shape === "growing");
  const span = html("span", "figure ends faint", ends.join(" → "));
  if (ends.includes("0?")) span.title = "0? means that a lump of small stacks may hide it";
  return growerButton(grower, [gain, span, sparkline(grower), name]);
}

/**
 * @param {string} id
 * @param {Growers} growers
 */
function drawGrowers(id, { rows, count, rest }) {
  const elements = rows.map(growerRow);
  if (count > rows.length) {
    const words = `${counted(count - rows.length, "smaller rise")}: see msprint growth -n 0`;
    const gain = html("span", "figure step", exactChange(rest));
    elements.push(html("div", "row", gain, html("span", "clipped aside", words)));
  }
  byId(id).hidden = !count;
  replaceRows(byId(`${id}-rows`), elements);
}

/** Gives the change in the whole heap too, which can rise even if no owner keeps growing. */
function growthWindow() {
  const [from, to] = data.growth.ends;
  const stack = to.stacks === from.stacks ? "" : `, stack ${signedSize(to.stacks - from.stacks)}`;
  const ends = `From snapshot ${from.number} to ${to.number} (${counted(data.growth.treeCount, "tree")})`;
  return html("p", "", `${ends}: ${data.whole} ${signedSize(to.heap - from.heap)}${stack}`);
}

function drawGrowth() {
  const { growing, stopped, ends } = data.growth;
  const [first] = growing.rows;
  const title = "Keeps growing";
  if (!ends.length) {
    const reason = data.run.hasTimeline
      ? "There are too few trees to tell."
      : "This profile has no timeline.";
    fillCard("growth", title, ["Unknown"], html("p", "", reason));
  } else if (!first) {
    const verdict = stopped.count
      ? "Memory rose, but nothing is seen to keep growing."
      : `No ${data.whole} keeps growing.`;
    fillCard("growth", title, ["None"], html("p", "", verdict), growthWindow());
  } else {
    const others = growing.count > 1 ? ` and ${counted(growing.count - 1, "more path")}` : "";
    fillCard(
      "growth",
      title,
      [signedSize(first.growth), html("span", "faint", others)],
      growerButton(first, [growerName(first)]),
      growthWindow(),
    );
  }
  byId("gains").hidden = !growing.count && !stopped.count;
  drawGrowers("growing", growing);
  drawGrowers("stopped", stopped);
}
