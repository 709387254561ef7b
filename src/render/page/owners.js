// One tree's owners, largest first, whose rows sum to the tree; and their changes from a baseline.
/* global data, treeWhole, allTrees, firstTree, pointOf, state, change, byId, html, size,
   exactSize, signedSize, counted, nameAndPlace, swatch, figures, onClick, replaceRows */
/* exported drawOwners, drawChanges, walkRows */

const MOST_OWNER_ROWS = 300;

/**
 * A row that narrows the page to an owner's stacks, and widens it again.
 * @param {number} owner
 * @param {Partial<State>} more What else picking it changes.
 * @param {...Node} cells
 */
function ownerRow(owner, more, ...cells) {
  const row = html("button", "row", ...cells);
  row.dataset.key = `${owner}`;
  row.setAttribute("aria-pressed", `${owner === state.owner}`);
  onClick(row, () =>
    change(owner === state.owner ? { owner: -1 } : { owner, zoom: [], rows: {}, ...more }),
  );
  return row;
}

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
    return ownerRow(owner.number, {}, ...figures(owner.bytes, tree.bytes), color, name);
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
 * @param {number} before
 * @param {number} after
 */
function changeFigures(before, after) {
  const step = html("span", "figure step", signedSize(after - before));
  step.classList.add(after > before ? "rose" : "fell");
  step.title = exactSize(Math.abs(after - before));
  return [step, html("span", "figure ends faint", `${size(before)} → ${size(after)}`)];
}

/** @param {NonNullable<Data["changes"]>} changes */
function drawChanges({ rows, count, unattributed }) {
  const [old, now] = [allTrees[0], allTrees[firstTree]];
  byId("changes").hidden = false;
  byId("changes-span").textContent =
    `from the baseline's snapshot ${pointOf(old).number} to snapshot ${pointOf(now).number}: ${treeWhole} ${signedSize(now.bytes - old.bytes)}`;
  const elements = rows.map((row) => {
    const name = nameAndPlace(row);
    if (row.mayBeHidden) name.append(html("span", "place", "may only be below Massif's threshold"));
    const color = swatch(data.bands[data.owners[row.owner].band].color);
    const tree = row.new ? firstTree : 0;
    return ownerRow(row.owner, { tree }, ...changeFigures(row.old, row.new), color, name);
  });
  if (!count) elements.push(remainderRow("No owner has changed."));
  if (count > rows.length) {
    elements.push(
      remainderRow(`${counted(count - rows.length, "smaller change")}: see msprint diff`),
    );
  }
  if (unattributed[0] !== unattributed[1]) {
    elements.push(remainderRow("unattributed", ...changeFigures(...unattributed)));
  }
  replaceRows(byId("change-rows"), elements);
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
