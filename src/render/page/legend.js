// The timeline's bands, with their sizes in the open snapshot and in any baseline's.
/* global data, allTrees, firstTree, pointOf, totalOf, state, chartedRuns, byId, html, size,
   nameAndPlace, swatch, nameOf, titleOf, ownerButton, replaceRows */
/* exported drawLegend */

/** In the order in which the bands lie, so that a band can be found without its colour. */
function drawLegend() {
  const { run, baseline } = data;
  const tree = allTrees[baseline && !state.tree ? firstTree : state.tree];
  const point = tree ? pointOf(tree) : run.points[run.chosen];
  const columns = baseline ? [baseline.points[baseline.chosen], point] : [point];
  const rows = data.bands.flatMap((band, number) => {
    if (!chartedRuns.some(({ points }) => points.some(({ bytes }) => bytes[number]))) return [];
    const name = band.isOwner ? nameAndPlace(band) : html("span", "clipped aside", band.name);
    const cells = columns.map(({ bytes }) =>
      html("span", "figure", bytes[number] ? size(bytes[number]) : "–"),
    );
    const owner = band.isOwner ? data.owners.findIndex((each) => each.band === number) : -1;
    const all = [swatch(band.color), name, ...cells];
    return [owner < 0 ? html("div", "row", ...all) : ownerButton(owner, all)];
  });
  const totals = columns.map((each) => size(totalOf(each))).join(" → ");
  byId("legend-title").textContent =
    `${baseline ? `Baseline → ${nameOf(point)}` : titleOf(point)}: ${totals}`;
  replaceRows(byId("legend"), rows.reverse());
}
