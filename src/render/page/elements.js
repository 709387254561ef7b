// Figures in words, and small pieces of the page. Text only ever enters it as text nodes.
/* exported byId, html, svg, size, exactSize, share, counted, placeOf, nameAndPlace, swatch,
   figures, showTooltip, hideTooltip */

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

/** @param {number} bytes */
function size(bytes) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
  let unit = 0;
  for (; bytes >= 1023.95; unit++) bytes /= 1024;
  return `${bytes.toFixed(unit ? 1 : 0)} ${units[unit]}`;
}

const grouping = new Intl.NumberFormat("en-US");

/** @param {number} bytes */
function exactSize(bytes) {
  return `${Number.isSafeInteger(bytes) ? "" : "about "}${grouping.format(bytes)} B`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
function share(part, whole) {
  const percent = whole ? (100 * part) / whole : 0;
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
 * Leaves out what the name says already, as that of a file or of a frame without a symbol does.
 * @param {Named} named
 */
function placeOf({ name, place, line, address }) {
  if (address && !line) return address;
  if (name === place || name.endsWith(`(${place})`)) return "";
  return line ? `${place}:${line}` : place;
}

/** @param {Named} named */
function nameAndPlace(named) {
  const place = placeOf(named);
  const both = html(
    "span",
    "clipped",
    html("span", "name", named.name),
    html("span", "place", place),
  );
  both.title = `${named.name} ${place}`.trim();
  return both;
}

/** @param {string} color */
function swatch(color) {
  const element = html("span", "swatch");
  element.style.background = color;
  return element;
}

/**
 * The size and share that start a row.
 * @param {number} bytes
 * @param {number} whole
 */
function figures(bytes, whole) {
  const sizeCell = html("span", "figure size", size(bytes));
  const shareCell = html("span", "figure share", share(bytes, whole));
  sizeCell.title = exactSize(bytes);
  shareCell.style.setProperty("--share", share(bytes, whole));
  return [sizeCell, shareCell];
}

/**
 * @param {MouseEvent} event
 * @param {...(Node | string)} lines
 */
function showTooltip(event, ...lines) {
  const tooltip = byId("tooltip");
  tooltip.replaceChildren(...lines.map((line) => html("p", "", line)));
  tooltip.hidden = false;
  const { clientWidth, clientHeight } = document.documentElement;
  const left = Math.min(event.clientX + 14, clientWidth - tooltip.offsetWidth - 6);
  const below = event.clientY + 18;
  const fitsBelow = below + tooltip.offsetHeight < clientHeight;
  tooltip.style.left = `${Math.max(left, 0)}px`;
  tooltip.style.top = `${fitsBelow ? below : event.clientY - 10 - tooltip.offsetHeight}px`;
}

function hideTooltip() {
  byId("tooltip").hidden = true;
}
