// The timeline's bands, with their sizes in the open snapshot and in any baseline's.
/* global data, allTrees, firstTree, pointOf, totalOf, state, chartedRuns, byId, html, size,
   nameAndPlace, swatch */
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
    return [html("li", "", swatch(band.color), name, ...cells)];
  });
  const totals = columns.map((each) => size(totalOf(each))).join(" → ");
  byId("legend-title").textContent =
    `${baseline ? "Baseline → snapshot" : "Snapshot"} ${point.number}: ${totals}`;
  byId("legend").replaceChildren(...rows.reverse());
}
