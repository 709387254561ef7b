// The page answers as the commands do, its controls work, and any profile makes a sound one.
import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import {
  answer,
  click,
  exact,
  exported,
  find,
  holds,
  isVisible,
  lists,
  pageTest,
  press,
  text,
  texts,
  widthShare,
} from "./support.js";

const cache = exported("cache");

for (const name of ["cache", "words"]) {
  pageTest(`${name}: the figures are summary's and top's`, exported(name), async (page) => {
    const [summary] = answer("summary", `${name}.massif`).profiles;
    const top = answer("top", `${name}.massif`);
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

pageTest("it names what grows", cache, async (page) => {
  const [{ name, growth }] = answer("growth", "cache.massif").rows;
  await holds(page, "#growth .name", name);
  await holds(page, "#growth .headline", `+${(growth / 1024).toFixed(1)} KiB`);
});

pageTest("it says when nothing grows", exported("cache-fixed"), (page) =>
  holds(page, "#growth .headline", "None"),
);

pageTest("a click on the timeline opens that snapshot", cache, async (page) => {
  const mark = await (await page.$$(".tree-mark"))[2].boundingBox();
  await page.mouse.click(mark.x + mark.width / 2, mark.y - 60);
  await page.mouse.move(mark.x + mark.width / 2, mark.y - 61);
  await holds(page, "#tooltip", "Snapshot 10: 1.1 MiB");
  await holds(
    page,
    "#tree-summary",
    "Snapshot 10, at 6.26 million instructions: the heap is 1,127,800 B",
  );
  await holds(page, "#legend", "open_sessioncache.c:29101.4 KiB");
  assert.deepEqual(await texts(page, "#owners .percent"), ["90.8%", "9.2%"]);
  assert.deepEqual(await texts(page, "#calls .name"), [
    "strdup",
    "load_table",
    "main",
    "open_session",
  ]);
});

/** Opens snapshot 10 of the sample: main calls load_table for 1,024,000 B, serve for 103,800 B. */
function snapshotTest(name, body) {
  pageTest(name, cache, async (page) => {
    await page.select("#snapshot", "Snapshot 10: 1.1 MiB");
    await body(page);
  });
}

snapshotTest("the flame graph zooms in and out, and turns over", async (page) => {
  assert.equal(await widthShare(page, "serve"), 9);
  await click(page, ".cell", "serve");
  assert.deepEqual(await texts(page, ".cell"), ["all", "main", "serve", "open_session"]);
  assert.equal(await widthShare(page, "open_session"), 100);
  await holds(page, "#flame-status", "servecache.c101.4 KiB (103,800 B), 9.2% of the heap");
  await page.click("#unzoom");
  assert.equal(await widthShare(page, "load_table"), 91);
  await page.select("#direction", "callers");
  assert.deepEqual((await texts(page, ".cell")).slice(0, 3), ["all", "strdup", "open_session"]);
});

snapshotTest("a search marks frames and counts each stack once", async (page) => {
  await page.type("#search", "SERVE");
  await holds(page, "#matches", "101.4 KiB (103,800 B), 9.2%");
  assert.deepEqual(await texts(page, ".cell.match"), ["serve"]);
  assert.deepEqual(await texts(page, "#calls .name"), ["open_session", "serve", "main"]);
  await press(page, "Escape", "/");
  await page.keyboard.type("cache.c");
  await holds(page, "#matches", "(1,127,800 B), 100.0%");
});

snapshotTest("the threshold hides what is below it", async (page) => {
  await page.focus("#threshold");
  await press(page, "End", "ArrowLeft", "ArrowLeft");
  assert.equal(await text(page, "#threshold-value"), "10%");
  await lists(page, ".cell", [
    "all",
    "main",
    "load_table",
    "1 more, below the threshold",
    "strdup",
  ]);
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
  // Closes the zoom's row, and opens the rest.
  await press(page, "ArrowLeft", "ArrowDown", "ArrowRight");
  await lists(page, "#calls .name", ["strdup", "load_table", "main", "open_session"]);
  await press(page, "[");
  await holds(page, "#tree-summary", "Snapshot 2,");
  await page.focus("#timeline");
  await press(page, "ArrowLeft", "ArrowLeft");
  await holds(page, "#tree-summary", "Snapshot 1,");
  await press(page, "p");
  await holds(page, "#tree-summary", `Snapshot ${answer("top", "cache.massif").snapshot},`);
});

pageTest(
  "it follows the system's scheme, which a key switches for good",
  cache,
  async (page) => {
    const red = () =>
      page.evaluate(() => parseInt(getComputedStyle(document.body).backgroundColor.slice(4)));
    assert.ok((await red()) < 50);
    await press(page, "t");
    assert.ok((await red()) > 200);
    await page.reload();
    assert.ok((await red()) > 200);
  },
  { scheme: "dark" },
);

const filtered = exported("cache", "--at=10", "--threshold=3", "--ignore=strdup");

pageTest("options set what it shows first", filtered, async (page) => {
  await holds(
    page,
    "#tree-summary",
    "Snapshot 10, at 6.26 million instructions: the filtered heap is 103,800 B",
  );
  assert.equal(await text(page, "#threshold-value"), "3%");
  await holds(page, "#notes", "still the whole run's");
  await holds(page, "#legend", "filtered out1000.0 KiB");
});

pageTest("names stay text", exported("odd", "--full-names", "--show-command"), async (page) => {
  const names = [
    "</script><img src=x onerror=alert(3)>",
    "=cmd()",
    "rows::<[u8; 4]>",
    "caf\\xe9\\x1b",
    "worker 12",
  ];
  assert.deepEqual(await texts(page, "#owners .name"), names);
  assert.deepEqual(await texts(page, "#calls .name"), names);
  await (await find(page, ".cell", names[0])).hover();
  await holds(page, "#tooltip", names[0]);
  await holds(page, "h1", "</title></script><!--<script>alert(2)</script> ]]> &amp; \\xff");
  assert.equal((await page.$$("img, script")).length, 2);
});

pageTest(
  "a profile without trees has a timeline, and says why no more",
  exported("long"),
  async (page) => {
    await holds(page, "#peak", "5,000 BSnapshot 1234");
    await holds(page, "#notes", "No snapshot has a tree");
    await holds(page, "#notes", "Of 50,000 snapshots");
    await page.click("#timeline");
    assert.equal(await isVisible(page, "#details"), false);
  },
);

pageTest("a stack of 10,000 frames can be searched", exported("deep"), async (page) => {
  await holds(page, "#flame", "f10000");
  await page.select("#direction", "callers");
  await page.type("#search", "f10000");
  await holds(page, "#matches", "(4,096 B), 100.0%");
});

pageTest("it says when stacks are too deep to fit", exported("deeper"), async (page) => {
  assert.ok(statSync("deeper.html").size < 5e6);
  await holds(page, "#notes", "their far ends were left out");
});

pageTest("it says when trees were left out", exported("many"), async (page) => {
  const kept = (await texts(page, "#snapshot option")).length;
  await holds(page, "#notes", `Only ${kept} of the 400 trees`);
  await holds(page, "#tree-summary", "Snapshot 400,");
});

pageTest(
  "a large profile's page is small, draws little, and says why",
  exported("wide"),
  async (page) => {
    assert.ok(statSync("wide.html").size < 5e6);
    await holds(page, "#notes", "left out their smallest entries");
    await holds(page, "#tree-summary", "were left out of this page");
    await page.focus("#threshold");
    await press(page, "Home");
    await page.type("#search", "8");
    const count = await page.$$eval("main *", (all) => all.length);
    assert.ok(count > 1000 && count < 20000, `${count} elements`);
  },
);

const randomNames = readdirSync(".").flatMap((file) => /^random\d+(?=\.massif$)/.exec(file) ?? []);
assert.ok(randomNames.length > 0);

for (const name of [...randomNames, "words", "odd"]) {
  pageTest(
    `${name} fits a narrow window, in every snapshot`,
    exported(name),
    async (page) => {
      if (await isVisible(page, "#timeline")) await page.click("#timeline");
      const faults = await page.$eval("#snapshot", (list) =>
        Array.from({ length: list.length || 1 }, (_, index) => {
          list.selectedIndex = index;
          list.dispatchEvent(new Event("change"));
          const { scrollWidth } = document.documentElement;
          const nonsense = /NaN|undefined|Infinity/.exec(document.querySelector("main").innerHTML);
          return scrollWidth > 380 || nonsense
            ? [`${list.value}: ${scrollWidth} px, ${nonsense}`]
            : [];
        }).flat(),
      );
      assert.deepEqual(faults, []);
    },
    { width: 380 },
  );
}

for (const file of ["words.svg", "odd.svg", "blocks.svg", "runs.svg"]) {
  pageTest(`in ${file}, no text leaves the picture or runs into another`, file, async (page) => {
    const [frame, ...boxes] = await page.$$eval("svg, text", (all) =>
      all.map((each) => ({ ...each.getBoundingClientRect().toJSON(), text: each.textContent })),
    );
    assert.ok(boxes.length > 10);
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

pageTest("the picture's text can be read at 390 px", "words.svg", async (page) => {
  const { width, sizes } = await page.$eval("svg", (picture) => ({
    width: picture.viewBox.baseVal.width,
    sizes: [...picture.querySelectorAll("text")].map((each) =>
      parseFloat(getComputedStyle(each).fontSize),
    ),
  }));
  assert.ok(sizes.length > 20 && (Math.min(...sizes) * 390) / width > 10.5);
});
