// The owners' changes from the baseline, as `msprint diff` has them: what rose, and what fell.
/* global data, treeWhole, allTrees, firstTree, pointOf, nameOf, byId, html, exactSize, exactChange,
   counted, nameAndPlace, replaceRows, ownerButton, remainderRow, openTree */
/* exported drawChanges */

/**
 * @param {number} before
 * @param {number} after
 */
function changeFigures(before, after) {
  const step = html("span", "figure step", exactChange(after - before));
  step.classList.add(after > before ? "rose" : "fell");
  return [step, html("span", "figure ends faint", `${exactSize(before)} → ${exactSize(after)}`)];
}

/** @param {Change} row */
function changeRow(row) {
  const name = nameAndPlace(row);
  const fate = !row.new ? "gone" : !row.old ? "new" : "";
  const note = row.mayBeHidden ? "may only be below Massif's threshold" : fate;
  name.append(html("span", "place note", note));
  return ownerButton(row.owner, [...changeFigures(row.old, row.new), name], openTree(firstTree));
}

/** @param {NonNullable<Data["changes"]>} changes */
function drawChanges({ rows, count, unattributed }) {
  const [old, now] = [allTrees[0], allTrees[firstTree]];
  const moments = data.isCumulative
    ? ""
    : `, from the baseline's ${nameOf(pointOf(old))} to ${nameOf(pointOf(now))}`;
  byId("changes").hidden = false;
  byId("changes-title").textContent = `Change in the ${treeWhole}${moments}`;
  byId("changes-total").replaceChildren(...changeFigures(old.bytes, now.bytes));
  for (const [id, sign] of Object.entries({ rose: 1, fell: -1 })) {
    const elements = rows.filter((row) => Math.sign(row.new - row.old) === sign).map(changeRow);
    byId(`${id}-count`).textContent = elements.length ? counted(elements.length, "owner") : "";
    if (Math.sign(unattributed[1] - unattributed[0]) === sign) {
      elements.push(remainderRow("unattributed", ...changeFigures(...unattributed)));
    }
    const none = count > rows.length ? "None of the largest changes." : `No owner ${id}.`;
    replaceRows(byId(id), elements.length ? elements : [html("p", "aside", none)]);
  }
  byId("changes-rest").textContent =
    count > rows.length
      ? `${counted(count - rows.length, "smaller change")}: see msprint diff`
      : "";
}
