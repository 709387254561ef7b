// Figures in words, and small pieces of the page. Text only ever enters it as text nodes.
/* global data */
/* exported byId, html, svg, size, exactSize, amount, signedSize, percentOf, counted, partsOf, placeOf,
   nameAndPlace, swatch, figures, onClick, setEnabled, replaceRows, showTooltip, hideTooltip,
   fillCard, exactChange, BYTE_UNITS, NAMELESS */

const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
const NAMELESS =
  "??? is a function that has no symbol, because its program or library was stripped. " +
  "To name it, install the debug symbols or build with -g, and record again.";

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function html(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

const grouping = new Intl.NumberFormat("en-US");

/** @param {number} bytes */
function size(bytes, unit = data.unit) {
  if (unit === "blocks" || bytes < 1024) return exactSize(bytes, unit);
  let power = 0;
  for (; bytes >= 1023.95; power++) bytes /= 1024;
  return `${bytes.toFixed(1)} ${BYTE_UNITS[power]}`;
}

/** @param {number} bytes */
function exactSize(bytes, unit = data.unit) {
  if (unit === "blocks") return counted(bytes, "block");
  return `${Number.isSafeInteger(bytes) ? "" : "about "}${grouping.format(bytes)} B`;
}

/**
 * The size, and the exact one if that says more.
 * @param {number} bytes
 */
function amount(bytes) {
  return size(bytes) === exactSize(bytes) ? size(bytes) : `${size(bytes)} (${exactSize(bytes)})`;
}

/** @param {number} bytes */
function signedSize(bytes, inWords = size) {
  return `${["\u2212", "", "+"][Math.sign(bytes) + 1]}${inWords(Math.abs(bytes))}`;
}

/** @param {number} bytes */
function exactChange(bytes) {
  return signedSize(bytes, exactSize);
}

/**
 * @param {number} part
 * @param {number} whole
 */
function percentOf(part, whole) {
  const percent = whole ? (100 * part) / whole : 0;
  if (percent && percent < 0.005) return "<0.01%";
  return `${percent.toFixed(percent && percent < 0.1 ? 2 : 1)}%`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
function counted(count, noun) {
  return `${grouping.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * What a snapshot's total is made of, or nothing if it has only one part.
 * @param {Point} point
 */
function partsOf({ heap, extra, stacks }) {
  if (!extra && !stacks) return "";
  const stack = stacks ? `, stack ${size(stacks)}` : "";
  return `${data.whole} ${size(heap)}, overhead ${size(extra)}${stack}`;
}

/**
 * Leaves out what the name says already, as that of a file or of a frame without a symbol does.
 * @param {Named} named
 */
function placeOf({ name, place, line, address }) {
  if (address && !line && name.startsWith("???")) return address;
  if (name === place || name.endsWith(`(${place})`)) return "";
  return line ? `${place}:${line}` : place;
}

/**
 * @param {Named & {wholeName?: string}} named
 * @param {boolean} isWhole
 */
function nameAndPlace(named, isWhole = false) {
  const place = placeOf(named);
  const wholeName = named.wholeName || named.name;
  const both = html(
    "span",
    "clipped",
    html("span", "name", isWhole ? wholeName : named.name),
    html("span", "place", place),
  );
  both.title = `${wholeName} ${place}`.trim();
  return both;
}

/**
 * @param {string} id
 * @param {string} title
 * @param {(Node | string)[]} headline
 * @param {...HTMLElement} lines
 */
function fillCard(id, title, headline, ...lines) {
  replaceRows(byId(id), [html("h2", "", title), html("p", "headline", ...headline), ...lines]);
}

/** @param {string} color */
function swatch(color) {
  const element = html("span", "swatch");
  element.style.background = color;
  return element;
}

/**
 * The size and percentage that start a row.
 * @param {number} bytes
 * @param {number} whole
 */
function figures(bytes, whole) {
  const sizeCell = html("span", "figure size", size(bytes));
  const percentCell = html("span", "figure percent", percentOf(bytes, whole));
  sizeCell.title = exactSize(bytes);
  percentCell.style.setProperty("--percent", `${(100 * bytes) / (whole || 1)}%`);
  return [sizeCell, percentCell];
}

/**
 * A double click counts once: after its first half, something else is under the pointer.
 * @param {HTMLElement} element
 * @param {(event: MouseEvent) => void} action
 */
function onClick(element, action) {
  element.addEventListener("click", (event) => event.detail > 1 || action(event));
}

/**
 * A button that is really disabled would drop the focus.
 * @param {string} id
 * @param {boolean} isEnabled
 */
function setEnabled(id, isEnabled) {
  byId(id).setAttribute("aria-disabled", `${!isEnabled}`);
}

/**
 * The focus goes to the new row that has the same `data-key`, or else to the list.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} rows
 */
function replaceRows(list, rows) {
  const focused = document.activeElement;
  const hadFocus = focused instanceof HTMLElement && list.contains(focused);
  list.replaceChildren(...rows);
  if (!hadFocus) return;
  const { key } = focused.dataset;
  (rows.find((row) => key && row.dataset.key === key) ?? list).focus({ preventScroll: true });
}

/**
 * @param {MouseEvent} event
 * @param {...(Node | string)} lines
 */
function showTooltip(event, ...lines) {
  const tooltip = byId("tooltip");
  tooltip.replaceChildren(...lines.filter(Boolean).map((line) => html("p", "", line)));
  tooltip.hidden = false;
  const { clientWidth, clientHeight } = document.documentElement;
  const left = Math.min(event.clientX + 14, clientWidth - tooltip.offsetWidth - 6);
  const below = event.clientY + 18;
  const fitsBelow = below + tooltip.offsetHeight < clientHeight;
  tooltip.style.left = `${Math.max(left, 0)}px`;
  tooltip.style.top = `${fitsBelow ? below : Math.max(event.clientY - 10 - tooltip.offsetHeight, 0)}px`;
}

function hideTooltip() {
  byId("tooltip").hidden = true;
}
