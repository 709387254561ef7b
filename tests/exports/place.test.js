// The page keeps its place: in its address, in the history, from tree to tree, and for the keys.
// In the sample's snapshot 10, main calls load_table for 1,024,000 B and serve for 103,800 B.
import assert from "node:assert/strict";
import { addressOf } from "./browser.js";
import {
  boxOf,
  click,
  exported,
  find,
  fragment,
  holds,
  isVisible,
  lists,
  pageTest,
  press,
  profile,
  text,
  texts,
  travel,
  valueOf,
  widthShare,
} from "./support.js";

const cache = exported("cache");
const atTen = `${cache}#at=10`;
const zoomedCells = ["all", "main", "serve", "open_session"];
const focused = (page) =>
  page.evaluate(() => document.activeElement.id || document.activeElement.textContent);

pageTest("the address holds the view, and a reload keeps it", cache, async (page) => {
  await page.select("#snapshot", "Snapshot 10: 1.1 MiB");
  assert.equal(await fragment(page), "#at=10");
  await page.select("#direction", "callers");
  await click(page, ".cell", "open_session");
  await page.focus("#flame");
  await press(page, "+", "/");
  await page.keyboard.type("se+rve|a&b");
  await page.click("#expression");
  const wanted =
    "#at=10&zoom=open_session:29&search=se%2Brve%7Ca%26b&match=expression&threshold=0.2&direction=callers";
  assert.equal(await fragment(page), wanted);
  await page.reload();
  assert.equal(await fragment(page), wanted);
  await holds(page, "#tree-summary", "Snapshot 10,");
  await lists(page, ".cell", ["all", "open_session", "serve", "main"]);
  await lists(page, ".cell.match", ["serve"]);
  assert.equal(await valueOf(page, "#search"), "se+rve|a&b");
  assert.equal(await valueOf(page, "#direction"), "callers");
  assert.equal(await text(page, "#threshold-value"), "0.2%");
});

pageTest("Back undoes one step, and a typed search is one", atTen, async (page) => {
  await click(page, ".cell", "serve");
  await page.type("#search", "open");
  await page.click("#next");
  await travel(page, -1);
  assert.equal(await fragment(page), "#at=10&zoom=main;serve&search=open");
  await holds(page, "#tree-summary", "Snapshot 10,");
  await travel(page, -1);
  assert.equal(await valueOf(page, "#search"), "");
  await lists(page, ".cell", zoomedCells);
  await travel(page, -1);
  assert.equal(await widthShare(page, "serve"), 9);
  await travel(page, 2);
  await lists(page, ".cell.match", ["open_session"]);
});

pageTest("back from another page, controls and figures agree", cache, async (page) => {
  await page.select("#snapshot", "Snapshot 10: 1.1 MiB");
  await page.goto(addressOf(exported("cache-fixed")));
  await page.evaluate(() => void setTimeout(() => history.back()));
  await page.waitForFunction(() => location.hash && document.querySelector("#flame .cell"));
  assert.equal(await valueOf(page, "#snapshot"), "Snapshot 10: 1.1 MiB");
  await holds(page, "#tree-summary", "the heap is 1,127,800 B");
  await holds(page, "#legend-title", "Snapshot 10:");
});

pageTest(
  "an address that asks for what is not there is told so",
  `${cache}#at=3&owner=nobody&threshold=-4&time=9-2&zoom=main;gone%E2%8`,
  async (page) => {
    await holds(page, "#complaint", "a tree of snapshot 3 and the owner nobody");
    await holds(page, "#flame-note", "so the zoom stops at main");
    assert.equal(await text(page, "#threshold-value"), "0.1%");
    await press(page, "[");
    assert.equal(await text(page, "#complaint"), "");
  },
);

pageTest("the zoom and the opened rows last from tree to tree", atTen, async (page) => {
  await click(page, ".cell", "serve");
  await click(page, "#calls .row", "outside the zoom");
  await click(page, "#calls .row", "strdup");
  const rows = ["strdup", "open_session", "serve", "main"];
  for (const key of ["]", "["]) {
    await press(page, key);
    await lists(page, ".cell", zoomedCells);
    await lists(page, "#calls .name", rows);
  }
  await page.reload();
  await lists(page, "#calls .name", rows);
});

pageTest("a zoom outlasts a tree that lacks it", `${atTen}&zoom=main;serve`, async (page) => {
  await press(page, "[", "[");
  await holds(page, "#flame-note", "shows nothing in serve");
  await press(page, "]", "]");
  await lists(page, ".cell", zoomedCells);
  assert.equal(await text(page, "#flame-note"), "");
});

pageTest("Escape in the search box clears only that", `${atTen}&zoom=main;serve`, async (page) => {
  await page.type("#search", "open");
  await press(page, "Escape");
  assert.equal(await fragment(page), "#at=10&zoom=main;serve");
  assert.equal(await valueOf(page, "#search"), "");
  await press(page, "Escape");
  assert.equal(await fragment(page), "#at=10");
});

pageTest("no key drops the focus", `${atTen}&zoom=main;serve`, async (page) => {
  await page.focus("#unzoom");
  await press(page, "Enter");
  assert.equal(await widthShare(page, "serve"), 9);
  assert.equal(await focused(page), "unzoom");
  await page.focus("#previous");
  await press(page, "Enter", "Enter", "Enter", "Enter", "]", "]");
  assert.equal(await focused(page), "previous");
  await page.focus("#owners button");
  await press(page, "ArrowDown");
  for (const key of ["ArrowRight", "+", "Enter", "Enter"]) {
    await press(page, key);
    assert.match(await focused(page), /^[^\n]*open_session/, key);
  }
  await press(page, ...Array(8).fill("+"));
  assert.equal(await focused(page), "owners");
});

const chain = Array.from({ length: 70 }, (_, index) => `f${index}`).join(";");
const tall = exported(profile("tall", [{ tree: { [chain]: 1000 } }]));

pageTest("what the up arrow reaches is not under the toolbar", tall, async (page) => {
  await page.setViewport({ width: 1280, height: 400 });
  for (const [list, downs] of [
    ["#flame", 25],
    ["#calls", 16],
  ]) {
    await page.focus(list);
    await press(page, ...Array(downs).fill("ArrowDown"));
    await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
    await press(page, ...Array(downs - 1).fill("ArrowUp"));
    const { top } = await boxOf(page, `${list} .current`);
    assert.ok(top >= (await boxOf(page, ".toolbar")).bottom, `${list} is at ${top}`);
  }
});

const forked = exported(profile("forked", [{ tree: { "main;a;x": 900, "main;b;y": 100 } }]));

pageTest("a double click zooms once", forked, async (page) => {
  const cell = await find(page, ".cell", "b");
  await cell.click({ count: 2 });
  assert.equal(await fragment(page), "#at=0&zoom=main;b");
});

// Zooming here folds the callers away, so that another frame comes to lie under the pointer.
pageTest("a double click deep down zooms into the frame that was clicked", tall, async (page) => {
  await (await find(page, ".cell", "f20")).click({ count: 2 });
  assert.match(await fragment(page), /;f20$/);
});

pageTest("a drag on the timeline zooms in time", cache, async (page) => {
  const markAt = async (index) => await (await page.$$(".tree-mark"))[index].boundingBox();
  const count = (await texts(page, ".tree-mark")).length;
  const [from, to] = [await markAt(2), await markAt(3)];
  await page.mouse.move(from.x - 4, from.y - 60);
  await page.mouse.down();
  await page.mouse.move(to.x + 8, to.y - 60, { steps: 3 });
  await page.mouse.up();
  const [, start, end] = /^#at=\d+&time=(\d+)-(\d+)$/.exec(await fragment(page));
  assert.ok(start > 5e6 && start < 6.26e6 && end > 6.27e6, `${start} to ${end}`);
  assert.ok(await isVisible(page, "#timeline .selected"));
  await page.reload();
  await lists(page, ".tree-mark", ["", ""]);
  const [left, right] = [await markAt(0), await markAt(1)];
  assert.ok(right.x - left.x > 3 * (to.x - from.x));
  await page.mouse.click(left.x + 2, left.y - 60);
  await holds(page, "#tree-summary", "Snapshot 10,");
  await page.click("#whole-run");
  assert.equal((await texts(page, ".tree-mark")).length, count);
  await press(page, "z");
  assert.match(await fragment(page), /time=\d+-/);
  await press(page, "x");
  assert.equal(await fragment(page), "#at=10");
});

const marker = async (page) => Math.round((await boxOf(page, "#timeline .selected")).x);
const rising = exported(
  profile(
    "rising",
    Array.from({ length: 60 }, (_, step) => ({ tree: { "main;f": 1000 + step } })),
  ),
);

pageTest(
  "the marker stays on a chart that is zoomed in",
  `${rising}#at=22&time=20000-28000`,
  async (page) => {
    const start = await marker(page);
    for (const key of ["z", "x"]) {
      await press(page, key);
      assert.equal(await marker(page), start);
    }
    for (const key of [...Array(9).fill("]"), "p", ...Array(9).fill("[")]) {
      await press(page, key);
      assert.ok(await marker(page));
    }
    assert.equal(await fragment(page), "#at=50&time=49200-57200");
  },
);

pageTest("a zoom between two trees stays there", `${rising}#time=20200-20600`, async (page) => {
  await press(page, "z");
  assert.equal(await fragment(page), "#at=59&time=20300-20500");
  await press(page, "]");
  assert.equal(await fragment(page), "#at=21&time=20820-21020");
});

pageTest(
  "stepping through snapshots is one step of the history",
  `${rising}#at=3`,
  async (page) => {
    await press(page, "]", "]", "]");
    await page.click("#next");
    await page.focus("#snapshot");
    await press(page, "ArrowDown", "ArrowDown");
    assert.equal(await fragment(page), "#at=9");
    await travel(page, -1);
    assert.equal(await fragment(page), "#at=3");
  },
);

const humped = profile(
  "humped",
  [1, 9, 5, 2].map((bytes) => ({ tree: { main: bytes } })),
);
for (const [at, number] of Object.entries({ peak: 1, last: 3 })) {
  pageTest(`#at=${at} works`, `${exported(humped, "--at=0")}#at=${at}`, async (page) => {
    await holds(page, "#tree-summary", `Snapshot ${number},`);
    assert.equal(await text(page, "#complaint"), "");
  });
}

const shared = exported(
  profile("shared", [{ tree: { "main;a;put;grow": 700, "main;b;put;make": 200, "main;c": 100 } }]),
);

pageTest(
  "the other direction and the call tree keep the zoom",
  `${shared}#zoom=main;b;put`,
  async (page) => {
    await lists(page, "#calls .name", ["make", "put", "b", "main"]);
    await lists(page, "#calls .zoomed .name", ["put"]);
    await holds(page, "#calls", "800 B80.0%2 more callers outside the zoom");
    await page.select("#direction", "callers");
    await lists(page, ".cell", ["all", "make", "put", "b", "main"]);
    await lists(page, "#calls .zoomed .name", ["put"]);
    await page.select("#direction", "callees");
    assert.equal(await fragment(page), "#at=0&zoom=main;b;put");
  },
);

const towering = exported(
  profile(
    "towering",
    [1, 2, 3].map((step) => ({ tree: { [chain]: 1000 * step, "f0;low": 500 } })),
  ),
);

async function isOnScreen(page, selector) {
  const { top, bottom } = await boxOf(page, selector);
  return top >= 0 && bottom <= page.viewport().height + 1;
}

for (const look of [{ height: 800 }, { width: 390, height: 720 }]) {
  pageTest(
    `the frame's line stays in view, ${look.height} px high`,
    towering,
    async (page) => {
      await page.focus("#flame");
      for (const downs of [1, 30]) {
        await press(page, ...Array(downs).fill("ArrowDown"));
        assert.ok(await isOnScreen(page, "#flame-status"));
        assert.ok(
          (await boxOf(page, "#flame .current")).bottom <= (await boxOf(page, "#flame-status")).top,
        );
      }
    },
    look,
  );

  pageTest(
    `a link with a zoom opens at the graph, ${look.height} px high`,
    `${towering}#zoom=f0;f1`,
    async (page) => {
      assert.ok(await isOnScreen(page, "#flame .current"));
      assert.ok(await isOnScreen(page, "#flame-status"));
    },
    look,
  );

  pageTest(
    `picking an owner does not move its row, ${look.height} px high`,
    towering,
    async (page) => {
      const row = "#owners button:nth-of-type(2)";
      await page.$eval(row, (element) => element.scrollIntoView({ block: "center" }));
      const { x, y } = await boxOf(page, row);
      for (const owner of ["&owner=low", ""]) {
        await page.mouse.click(x + 20, y + 10);
        assert.equal(await fragment(page), `#at=2${owner}`);
        assert.ok(Math.abs((await boxOf(page, row)).y - y) <= 1);
      }
    },
    look,
  );
}
