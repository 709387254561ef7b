// Picking an owner or a path that gained, from any card, legend or list. That changes the height
// of what lies above, so the page scrolls to keep the picked thing where it was.
/* global state, change, allGrowers, byId, html, onClick */
/* exported ownerButton, growerButton, placeTrend, forgetPick */

/** @type {{list: string, key: string} | null} The last pick; its button is drawn anew each time. */
let lastPick = null;

function pickedButton() {
  const buttons = lastPick ? [...byId(lastPick.list).querySelectorAll("button")] : [];
  return buttons.find(({ dataset }) => dataset.key === lastPick?.key);
}

function forgetPick() {
  lastPick = null;
}

/**
 * Puts the chart of what is picked where the reader is looking: under the row or the panel that it
 * was picked in, or else under the search box.
 * @param {HTMLElement} trend
 */
function placeTrend(trend) {
  const button = pickedButton();
  const panel = button?.closest(".cards, #overview, #changes");
  (panel ?? button ?? byId("status")).after(trend);
}

/**
 * @param {HTMLElement} button
 * @param {Partial<State>} changes
 */
function pick(button, changes) {
  const { top } = button.getBoundingClientRect();
  const list = button.parentElement?.closest("[id]")?.id ?? "";
  const hadFocus = button === document.activeElement;
  const graph = byId("flame-window");
  lastPick = { list, key: button.dataset.key ?? "" };
  graph.style.minHeight = "";
  change(changes);
  const drawn = pickedButton();
  if (!drawn) return;
  if (hadFocus) drawn.focus({ preventScroll: true });
  const wanted = scrollY + drawn.getBoundingClientRect().top - top;
  // The page cannot scroll past either of its ends, so it keeps the height that it needs.
  if (wanted < 0 && list === "owners") graph.style.minHeight = `${graph.offsetHeight - wanted}px`;
  document.body.style.minHeight = `${Math.ceil(wanted) + innerHeight}px`;
  scrollTo(scrollX, wanted);
}

/**
 * A second click undoes the pick.
 * @param {string} key
 * @param {boolean} isPicked
 * @param {Partial<State>} changes
 * @param {(Node | string)[]} cells
 */
function pickButton(key, isPicked, changes, cells) {
  const button = html("button", "row", ...cells);
  button.dataset.key = key;
  button.setAttribute("aria-pressed", `${isPicked}`);
  onClick(button, () =>
    pick(button, isPicked ? { owner: -1, grower: -1 } : { zoom: [], rows: {}, ...changes }),
  );
  return button;
}

/**
 * Narrows the page to an owner's stacks.
 * @param {number} owner
 * @param {(Node | string)[]} cells
 * @param {Partial<State>} more What else picking it changes.
 */
function ownerButton(owner, cells, more = {}) {
  return pickButton(`${owner}`, owner === state.owner, { owner, grower: -1, ...more }, cells);
}

/**
 * Likewise, but the chart is of the paths that gained, and not of all that their owner has.
 * @param {Grower} row
 * @param {(Node | string)[]} cells
 */
function growerButton(row, cells) {
  const grower = allGrowers().indexOf(row);
  const changes = { grower, owner: row.owner ?? -1, search: "" };
  return pickButton(`gain ${grower}`, grower === state.grower, changes, cells);
}
