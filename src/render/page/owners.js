// One tree's owners, largest first. Without a search, the rows sum to the tree.
/* global data, allFrames, searchText, matchesQuery, leastBytes, byId, html, counted, nameAndPlace, swatch,
   figures */
/* exported drawOwners */

const MOST_OWNER_ROWS = 300;

/**
 * @param {string} words
 * @param {number} bytes
 * @param {number} whole
 */
function remainderRow(words, bytes, whole) {
  return html("div", "row", ...figures(bytes, whole), html("span", "clipped aside", words));
}

/**
 * @param {View} view
 * @param {(query: string) => void} onPick Gets a search that finds the owner's frame.
 */
function drawOwners(view, onPick) {
  const { tree, query } = view;
  const shown = tree.shares
    .map(([number, bytes, line, frame]) => ({ ...data.owners[number], bytes, line, frame }))
    .filter((owner) => owner.bytes >= leastBytes(view))
    .filter((owner) => matchesQuery(owner, query) || matchesQuery(allFrames[owner.frame], query))
    .slice(0, MOST_OWNER_ROWS);
  const rows = shown.map((owner) => {
    const color = swatch(data.bands[owner.band].color);
    const row = html(
      "button",
      "row",
      ...figures(owner.bytes, tree.bytes),
      color,
      nameAndPlace(owner),
    );
    row.addEventListener("click", () => onPick(searchText(allFrames[owner.frame])));
    return row;
  });
  const hiddenCount = tree.ownerCount - shown.length;
  if (hiddenCount) {
    const rest = shown.reduce((left, owner) => left - owner.bytes, tree.bytes - tree.unattributed);
    rows.push(
      remainderRow(counted(hiddenCount, query ? "other owner" : "smaller owner"), rest, tree.bytes),
    );
  }
  if (tree.unattributed) {
    rows.push(
      remainderRow("unattributed: the profile names no owner", tree.unattributed, tree.bytes),
    );
  }
  byId("owners").replaceChildren(...rows);
}
