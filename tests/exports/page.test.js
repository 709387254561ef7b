// Uses the files that page.sh leaves in the working directory.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { after, test } from "node:test";
import { launch, visit } from "./browser.js";

const PATIENCE_SECONDS = 2;
const browser = await launch();
after(() => browser.close());

const answer = (name) => JSON.parse(readFileSync(`${name}.json`, "utf8"));
const exact = (bytes) => `${bytes.toLocaleString("en-US")} B`;
const texts = (page, selector) =>
  page.$$eval(selector, (all) => all.map((element) => element.textContent));
const text = async (page, selector) => (await texts(page, selector)).join("\n");

async function holds(page, selector, part) {
  const whole = await text(page, selector);
  assert.ok(whole.includes(part), `'${part}' is not in ${selector}: '${whole.slice(0, 500)}'`);
}

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function cell(page, name) {
  const index = (await texts(page, ".cell")).indexOf(name);
  assert.notEqual(index, -1, `no cell is named ${name}`);
  return (await page.$$(".cell"))[index];
}

async function widthShare(page, name) {
  const part = await (await cell(page, name)).boundingBox();
  const whole = await (await page.$("#flame")).boundingBox();
  return Math.round((100 * part.width) / whole.width);
}

/** A test that also fails on any message in the console, error, dialog or request. */
function pageTest(name, file, body, look) {
  test(name, async () => {
    const { page, faults } = await visit(browser, file, look);
    try {
      await body(page);
    } finally {
      await page.close();
    }
    assert.deepEqual(faults, []);
  });
}

for (const name of ["cache", "words"]) {
  pageTest(`${name}: the figures are summary's and top's`, `${name}.html`, async (page) => {
    const [summary] = answer(`${name}-summary`).profiles;
    const top = answer(`${name}-top`);
    await holds(page, "#peak", exact(summary.peak_total));
    await holds(page, "#peak", `Snapshot ${summary.peak_snapshot},`);
    await holds(page, "#largest .name", top.rows[0].name);
    await holds(page, "#tree-summary", exact(top.tree_bytes));
    const sizes = await page.$$eval("#owners button .size", (all) => all.map(({ title }) => title));
    assert.deepEqual(
      sizes,
      top.rows.map((row) => exact(row.bytes)),
    );
    assert.deepEqual(
      await texts(page, "#owners .name"),
      top.rows.map((row) => row.name),
    );
  });
}

pageTest("it names what grows", "cache.html", async (page) => {
  const [{ name, growth }] = answer("cache-growth").rows;
  await holds(page, "#growth .name", name);
  await holds(page, "#growth .headline", `+${(growth / 1024).toFixed(1)} KiB`);
});

pageTest("it says when nothing grows", "cache-fixed.html", (page) =>
  holds(page, "#growth", "No owner grows"),
);

pageTest("a click on the timeline opens that snapshot", "cache.html", async (page) => {
  const mark = await (await page.$$(".tree-mark"))[2].boundingBox();
  await page.mouse.click(mark.x + mark.width / 2, mark.y - 60);
  await holds(page, "#tooltip", "Snapshot 10: 1.1 MiB");
  await holds(
    page,
    "#tree-summary",
    "snapshot 10, at 6.26 million instructions, holds 1,127,800 B",
  );
  await holds(page, "#legend", "open_sessioncache.c:29101.4 KiB");
  assert.deepEqual(await texts(page, "#owners .share"), ["90.8%", "9.2%"]);
  assert.deepEqual(await texts(page, "#calls .name"), [
    "strdup",
    "load_table",
    "main",
    "open_session",
  ]);
});

/** Opens snapshot 10 of the sample: main calls load_table for 1,024,000 B, serve for 103,800 B. */
function snapshotTest(name, body) {
  pageTest(name, "cache.html", async (page) => {
    await page.select("#snapshot", "Snapshot 10: 1.1 MiB");
    await body(page);
  });
}

snapshotTest("the flame graph zooms in and out, and turns over", async (page) => {
  assert.equal(await widthShare(page, "serve"), 9);
  await (await cell(page, "serve")).click();
  assert.deepEqual(await texts(page, ".cell"), ["all", "main", "serve", "open_session"]);
  assert.equal(await widthShare(page, "open_session"), 100);
  await holds(page, "#flame-status", "101.4 KiB (103,800 B), 9.2% of the tree: serve");
  await page.click("#unzoom");
  assert.equal(await widthShare(page, "load_table"), 91);
  await page.select("#direction", "callers");
  assert.deepEqual((await texts(page, ".cell")).slice(0, 3), ["all", "strdup", "open_session"]);
});

snapshotTest("a search marks frames and counts each stack once", async (page) => {
  await page.type("#search", "SERVE");
  await holds(page, "#matches", "101.4 KiB (103,800 B, 9.2%)");
  assert.deepEqual(await texts(page, ".cell.match"), ["serve"]);
  assert.deepEqual(await texts(page, "#calls .name"), ["open_session", "serve"]);
  await press(page, "Escape", "/");
  await page.keyboard.type("cache.c");
  await holds(page, "#matches", "(1,127,800 B, 100.0%)");
  await page.keyboard.type("(");
  await holds(page, "#matches", "Nothing matches");
  await press(page, "Escape");
  await page.click("#owners button");
  await holds(page, "#matches", "(1,024,000 B, 90.8%)");
});

snapshotTest("the threshold hides what is below it", async (page) => {
  await page.focus("#threshold");
  await press(page, "End", "ArrowLeft", "ArrowLeft");
  assert.equal(await text(page, "#threshold-value"), "10%");
  assert.deepEqual(await texts(page, ".cell"), ["all", "main", "load_table", "strdup"]);
  await holds(page, "#owners", "101.4 KiB9.2%1 smaller owner");
  await holds(page, "#calls", "1 more caller below the threshold");
  await press(page, "-");
  assert.deepEqual(await texts(page, "#owners .name"), ["load_table", "open_session"]);
});

snapshotTest("the keyboard reaches everything", async (page) => {
  await page.focus("#flame");
  await press(page, "ArrowDown", "ArrowDown", "ArrowRight", "Enter");
  assert.equal(await widthShare(page, "serve"), 100);
  await page.focus("#calls");
  await press(page, "ArrowLeft", "ArrowDown", "ArrowRight");
  assert.deepEqual(await texts(page, "#calls .name"), ["strdup", "open_session", "serve", "main"]);
  await press(page, "[");
  await holds(page, "#tree-summary", "snapshot 2,");
  await page.focus("#timeline");
  await press(page, "ArrowLeft", "ArrowLeft");
  await holds(page, "#tree-summary", "snapshot 1,");
  await press(page, "p");
  await holds(page, "#tree-summary", `snapshot ${answer("cache-top").snapshot},`);
});

pageTest(
  "it follows the system's scheme, which a key switches",
  "cache.html",
  async (page) => {
    const red = () =>
      page.evaluate(() => parseInt(getComputedStyle(document.body).backgroundColor.slice(4)));
    assert.ok((await red()) < 50);
    await press(page, "t");
    assert.ok((await red()) > 200);
  },
  { scheme: "dark" },
);

pageTest("options set what it shows first", "options.html", async (page) => {
  await holds(page, "#tree-summary", "snapshot 10, at 6.26 million instructions, holds 103,800 B");
  assert.equal(await text(page, "#threshold-value"), "3%");
  await holds(page, "#notes", "still the whole run's");
  await holds(page, "#legend", "filtered out1000.0 KiB");
});

pageTest("names stay text", "odd.html", async (page) => {
  const names = [
    "</script><img src=x onerror=alert(3)>",
    "=cmd()",
    "rows::<[u8; 4]>",
    "caf\\xe9\\x1b",
    "worker 12",
  ];
  assert.deepEqual(await texts(page, "#owners .name"), names);
  assert.deepEqual(await texts(page, "#calls .name"), names);
  await (await cell(page, names[0])).hover();
  await holds(page, "#tooltip", names[0]);
  await holds(page, "h1", "</title></script><!--<script>alert(2)</script> ]]> &amp; \\xff");
  assert.equal((await page.$$("img, script")).length, 2);
});

pageTest(
  "a profile without trees has a timeline, and says why no more",
  "long.html",
  async (page) => {
    await holds(page, "#peak", "5,000 BSnapshot 1234");
    await holds(page, "#notes", "No snapshot has a tree");
    await holds(page, "#notes", "Of 50,000 snapshots");
    await page.click("#timeline");
    assert.equal(await (await page.$("#details")).isVisible(), false);
  },
);

pageTest("a stack of 10,000 frames can be searched", "deep.html", async (page) => {
  await holds(page, "#notes", "stop at 1,000 frames");
  await page.select("#direction", "callers");
  await page.type("#search", "f10000");
  await holds(page, "#matches", "(4,096 B, 100.0%)");
});

pageTest("it says when trees were left out", "many.html", async (page) => {
  const kept = (await texts(page, "#snapshot option")).length;
  await holds(page, "#notes", `Only ${kept} of the 400 trees`);
  await holds(page, "#tree-summary", "snapshot 400,");
});

pageTest("a large profile's page is small and quick, and says why", "wide.html", async (page) => {
  assert.ok(statSync("wide.html").size < 5e6);
  await holds(page, "#notes", "left out their smallest entries");
  await holds(page, "#tree-summary", "were left out of this page");
  const steps = {
    load: () => page.reload(),
    threshold: () => page.focus("#threshold").then(() => press(page, "Home")),
    search: () => page.type("#search", "8"),
    snapshot: () => page.click("#previous"),
  };
  // The page's own processor time, since a busy machine can stretch the clock's at will.
  const session = await page.createCDPSession();
  await session.send("Performance.enable");
  const seconds = async () =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime")
      .value;
  for (const [name, step] of Object.entries(steps)) {
    const start = await seconds();
    await step();
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
    const taken = (await seconds()) - start;
    assert.ok(taken > 0 && taken < PATIENCE_SECONDS, `${name} took ${taken} s`);
  }
});

for (const file of readdirSync(".").filter((name) => /^(random|words|odd).*html$/.test(name))) {
  pageTest(
    `${file} fits a narrow window, in every snapshot`,
    file,
    async (page) => {
      await page.click("#timeline");
      await page.$$eval("#snapshot option", (options) => {
        for (const option of options) {
          option.selected = true;
          option.parentElement.dispatchEvent(new Event("change"));
        }
      });
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380);
      assert.doesNotMatch(await page.$eval("main", (main) => main.innerHTML), /NaN|undefined/);
    },
    { width: 380 },
  );
}

for (const file of ["words.svg", "odd.svg"]) {
  pageTest(`in ${file}, no text leaves the picture or runs into another`, file, async (page) => {
    const [frame, ...boxes] = await page.$$eval("svg, text", (all) =>
      all.map((each) => ({ ...each.getBoundingClientRect().toJSON(), text: each.textContent })),
    );
    const overlap = (a, b) =>
      a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
    for (const box of boxes) {
      assert.ok(box.left >= 0 && box.right <= frame.right && box.bottom <= frame.bottom, box.text);
      assert.deepEqual(
        boxes.filter((other) => overlap(box, other)),
        [box],
      );
    }
  });
}
