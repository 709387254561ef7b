// export --baseline: both timelines, the owners' changes, and a flame graph coloured by change.
import assert from "node:assert/strict";
import {
  answer,
  click,
  exact,
  exported,
  find,
  fragment,
  holds,
  isVisible,
  lists,
  pageTest,
  profile,
  texts,
} from "./support.js";

const start = { tree: { "main;same": 1000 } };
profile("old", [
  start,
  {
    tree: {
      "main;same": 4000,
      "main;grown (app.c:5)": 2000,
      "main;shrunk": 6000,
      "main;gone": 3000,
    },
  },
]);
profile("new", [
  start,
  start,
  {
    tree: {
      "main;same": 4000,
      "main;grown (app.c:8)": 20000,
      "main;shrunk": 4000,
      "main;fresh": 2500,
    },
  },
]);
const compared = exported("new", "--baseline=old.massif");

pageTest("both timelines have the same scales and colours", compared, async (page) => {
  const [before, after] = await page.$$eval(".timeline", (charts) =>
    charts.map((chart) => ({
      labels: [...chart.querySelectorAll("text:not([class])")].map((each) => each.textContent),
      colors: [...chart.querySelectorAll("polygon[fill]")].map((each) => each.getAttribute("fill")),
    })),
  );
  assert.deepEqual(before.labels, after.labels);
  assert.equal(before.colors.filter((color) => after.colors.includes(color)).length, 3);
  assert.equal(new Set([...before.colors, ...after.colors]).size, 5);
  await lists(page, "text.peak", ["peak 14.6 KiB", "peak 29.8 KiB"]);
  await holds(page, "#legend", "goneapp.c:12.9 KiB–");
  await holds(page, "#peak", "+15.1 KiB from the baseline's 14.6 KiB");
});

for (const [old, now] of [
  ["old", "new"],
  ["cache", "cache-fixed"],
]) {
  pageTest(
    `${now}: the changes are diff's`,
    exported(now, `--baseline=${old}.massif`),
    async (page) => {
      const { rows } = answer("diff", `${old}.massif`, `${now}.massif`);
      assert.ok(rows.length > 0);
      await lists(
        page,
        "#change-rows .name",
        rows.map(({ name }) => name),
      );
      assert.deepEqual(
        await page.$$eval("#change-rows button .step", (all) => all.map(({ title }) => title)),
        rows.map(({ change }) => exact(Math.abs(change))),
      );
    },
  );
}

pageTest("the flame graph is coloured by change, whatever the lines", compared, async (page) => {
  await lists(page, ".cell.rose", ["main", "grown", "fresh"]);
  await lists(page, ".cell.fell", ["shrunk"]);
  await page.select("#direction", "callers");
  await lists(page, ".cell.fell", ["shrunk", "main"]);
  await (await find(page, ".cell", "grown")).hover();
  await holds(page, "#tooltip", "2.0 KiB → 19.5 KiB (+17.6 KiB)");
});

profile("apart", [{ tree: { "main;big": 1000, "main;serve;get": 800, "main;serve": 3000 } }]);
profile("lumped", [{ tree: { "main;big": 9000, "LUMP;get": 800, "main;serve": 3000 } }]);

pageTest(
  "bytes that only fell into a lump are no change",
  exported("lumped", "--baseline=apart.massif"),
  async (page) => {
    await lists(page, ".cell.rose", ["main", "big"]);
    assert.deepEqual(await texts(page, ".cell.fell"), []);
    await (await find(page, ".cell", "serve")).hover();
    await holds(page, "#tooltip", "only because one profile lumps more");
  },
);

pageTest("an owner that has gone is shown in the baseline", compared, async (page) => {
  await click(page, "#change-rows button", "gone");
  assert.equal(await fragment(page), "#at=baseline&owner=gone");
  await page.reload();
  await holds(page, "#tree-summary", "The baseline. Snapshot 1,");
  await lists(page, ".cell.fell", ["main", "gone"]);
});

pageTest("without a baseline there is no trace of one", exported("new"), async (page) => {
  for (const part of ["#changes", "#baseline-timeline", "#flame-key"]) {
    assert.equal(await isVisible(page, part), false);
  }
  assert.deepEqual(await texts(page, ".cell.rose, .cell.fell"), []);
});
