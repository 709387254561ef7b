// One tree's owners, largest first, whose rows sum to the tree.
/* global data, state, byId, html, counted, nameAndPlace, swatch, figures, replaceRows,
   ownerButton */
/* exported drawOwners, remainderRow, walkRows */

const MOST_OWNER_ROWS = 300;

/**
 * @param {string} words
 * @param {...Node} cells
 */
function remainderRow(words, ...cells) {
  return html("div", "row", ...cells, html("span", "clipped aside", words));
}

/** @param {View} view */
function drawOwners({ tree, search, least }) {
  const shown = tree.rows
    .map(([number, bytes, line, wholeName, ...via]) => {
      const owner = data.owners[number];
      return { ...owner, number, bytes, line, via, wholeName: data.wholeNames[wholeName] };
    })
    .filter(
      (owner) => owner.number === state.owner || (search?.matches(owner) ?? owner.bytes >= least),
    )
    .slice(0, MOST_OWNER_ROWS);
  const rows = shown.map((owner) => {
    const name = nameAndPlace(owner, state.wholeNames);
    const via = owner.via.length ? `via ${owner.via.join(", ")}` : "";
    name.append(html("span", "place via", via));
    name.title = `${name.title} ${via}`.trim();
    const color = swatch(data.bands[owner.band].color);
    return ownerButton(owner.number, [...figures(owner.bytes, tree.bytes), color, name]);
  });
  const hiddenCount = tree.ownerCount - shown.length;
  if (hiddenCount) {
    const rest = shown.reduce((left, owner) => left - owner.bytes, tree.bytes - tree.unattributed);
    const words = counted(hiddenCount, search ? "other owner" : "smaller owner");
    rows.push(remainderRow(words, ...figures(rest, tree.bytes)));
  }
  if (tree.unattributed) {
    const words = "unattributed: the profile names no owner";
    rows.push(remainderRow(words, ...figures(tree.unattributed, tree.bytes)));
  }
  replaceRows(byId("owners"), rows);
}

/**
 * Lets the up and down arrows move the focus along a list's buttons.
 * @param {HTMLElement} list
 */
function walkRows(list) {
  list.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const rows = [...list.querySelectorAll("button")];
    const row = rows[rows.findIndex((each) => each === event.target) + step];
    row?.focus({ preventScroll: true });
    row?.scrollIntoView({ block: "nearest" });
  });
}
