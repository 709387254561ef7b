// export --baseline: both timelines, the owners' changes, and a flame graph coloured by change.
import assert from "node:assert/strict";
import {
  answer,
  boxOf,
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
  widthShare,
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
  await holds(page, "#peak", "+15,500 B from the baseline's 15,000 B");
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
      for (const [list, sign] of Object.entries({ "#rose": "+", "#fell": "−" })) {
        const some = rows.filter(({ change }) => change > 0 === (sign === "+"));
        await lists(
          page,
          `${list} .name`,
          some.map(({ name }) => name),
        );
        await lists(
          page,
          `${list} button .step`,
          some.map(({ change }) => sign + exact(Math.abs(change))),
        );
      }
    },
  );
}

pageTest("the flame graph is coloured by change, whatever the lines", compared, async (page) => {
  await lists(page, ".cell.rose", ["main", "grown", "fresh"]);
  await lists(page, ".cell.fell", ["shrunk", "gone"]);
  await page.select("#direction", "callers");
  await lists(page, ".cell.fell", ["shrunk", "gone", "main", "main"]);
  await (await find(page, ".cell", "grown")).hover();
  await holds(page, "#tooltip", "2,000 B → 20,000 B (+18,000 B)");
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

pageTest("what has gone is in the first graph, as wide as it was", compared, async (page) => {
  await lists(page, ".cell.gone", ["gone"]);
  assert.equal(await widthShare(page, "gone"), 9);
  await holds(page, "#gone", "−3,000 Bgoneapp.chas gone from main");
  await click(page, "#fell button", "gone");
  assert.equal(await fragment(page), "#at=2&owner=gone");
  await lists(page, ".cell.gone.fell", ["main", "gone"]);
  await holds(page, "#trend-note", "the baseline's 3,000 B");
  await page.select("#snapshot", "Baseline: 14.6 KiB");
  await holds(page, "#tree-summary", "The baseline. Snapshot 1,");
  await lists(page, ".cell.fell", ["main", "gone"]);
});

for (const look of [{ height: 800 }, { width: 390, height: 720 }]) {
  pageTest(
    `it opens on what rose and what went, ${look.height} px high`,
    compared,
    async (page) => {
      await holds(page, "#changes-total", "+15,500 B15,000 B → 30,500 B");
      await holds(page, "#fell", "−3,000 B3,000 B → 0 Bgoneapp.c:1gone");
      assert.ok((await boxOf(page, "#changes")).bottom < look.height);
    },
    look,
  );
}

pageTest("a search keeps the colours, and finds what has gone", compared, async (page) => {
  const colors = () =>
    page.$$eval(".cell", (all) => all.map((cell) => getComputedStyle(cell).backgroundColor));
  const before = await colors();
  await page.type("#search", "gone");
  assert.deepEqual(await colors(), before);
  await lists(page, ".cell.match", ["gone"]);
  await lists(page, "#matches", [
    "The baseline has 2.9 KiB (3,000 B) in matching stacks. This snapshot shows none.",
  ]);
});

pageTest(
  "a match in the baseline is not given a snapshot's number",
  `${compared}#at=baseline&search=fresh`,
  async (page) => {
    await holds(page, "#matches", "Snapshot 2 has a match.");
    await page.goto(page.url().replace(/#.*/, "#at=0&search=shrunk"));
    await holds(page, "#matches", "The baseline has 5.9 KiB");
  },
);

const instances = (grown) => ({
  tree: { "main;keep;allocate<int>() (v.h:1)": 5000, "main;add;allocate<long>() (v.h:2)": grown },
});
profile("fewer", [instances(3000)]);

pageTest(
  "frames that are compared as one are drawn as one",
  `${exported(profile("more", [instances(7000)]), "--baseline=fewer.massif")}#direction=callers`,
  async (page) => {
    await lists(page, ".cell", ["all", "allocate", "add", "keep", "main", "main"]);
    await lists(page, ".cell.rose", ["allocate", "add", "main"]);
    await click(page, ".cell", "allocate");
    await holds(
      page,
      "#flame-status",
      "(12,000 B), 100.0% of the heap. This path: 8,000 B → 12,000 B",
    );
  },
);

pageTest("without a baseline there is no trace of one", exported("new"), async (page) => {
  for (const part of ["#changes", "#baseline-timeline", "#flame-key"]) {
    assert.equal(await isVisible(page, part), false);
  }
  assert.deepEqual(await texts(page, ".cell.rose, .cell.fell"), []);
});
