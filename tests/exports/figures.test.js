// The page's figures mean what they say, and all that it leaves out is marked.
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
  press,
  profile,
  text,
  texts,
  widthShare,
} from "./support.js";

const stacky = exported(
  profile("stacky", [{ heap: 0 }, { tree: { "main;parse": 1000 }, extra: 24, stacks: 19456 }]),
);

pageTest("cards and tooltips tell heap from overhead and stack", stacky, async (page) => {
  const parts = "heap 1,000 B, overhead 24 B, stack 19.0 KiB";
  await holds(page, "#peak", parts);
  await holds(page, "#largest", "100.0% of the heap");
  await holds(page, "#largest", "4.9% of the peak, which is 95.0% stack");
  const { right, top } = await boxOf(page, "#timeline");
  await page.mouse.move(right - 20, top + 100);
  await holds(page, "#tooltip", parts);
  await (await find(page, ".cell", "parse")).hover();
  await holds(page, "#tooltip", "app.c1,000 B, 100.0% of the heap.");
  assert.doesNotMatch(await text(page, "main"), /of the tree|1000 B/);
});

const leak = (step) => ({ tree: { "main;table": 50000, "main;leak": 10000 * (step + 1) } });
const leaky = exported(
  profile("leaky", [
    ...Array.from({ length: 12 }, (_, step) => leak(step)),
    { heap: 180000 },
    { heap: 190000 },
  ]),
);

pageTest("growth's window has its real ends, and is marked", leaky, async (page) => {
  const { from, to } = answer("growth", "leaky.massif").window;
  const ends = [from / 1000, to / 1000];
  await holds(
    page,
    "#growth",
    `From snapshot ${ends[0]} to ${ends[1]} (${ends[1] - ends[0] + 1} trees)`,
  );
  await holds(page, "#growth .name", "leak");
  const marks = await page.$$eval(".tree-mark", (all) => all.map((dot) => dot.cx.baseVal.value));
  const { x, width } = await page.$eval("path.window", (path) => ({
    x: path.getBBox().x,
    width: path.getBBox().width,
  }));
  assert.deepEqual(
    [x, x + width].map(Math.round),
    ends.map((end) => Math.round(marks[end])),
  );
});

// One owner leaks for two callers, a lump grows, six steps have stopped, and one comes last.
const gaining = (step) => ({
  tree: {
    "main;load;keep": 5e6,
    "main;read;keep": 90000 * (step + 1),
    "main;write;keep": 40000 * (step + 1),
    LUMP: 20000 * (step + 1),
    ...Object.fromEntries(
      [1, 2, 3, 4, 5, 6].map((each) => [`main;step${each}`, step < 13 ? 10 : 30000 * each]),
    ),
    "main;late": step < 19 ? 10 : 700000,
  },
});
const gains = profile(
  "gains",
  Array.from({ length: 20 }, (_, step) => gaining(step)),
);

pageTest("both kinds of gain are listed as growth lists them", exported(gains), async (page) => {
  const { rows, stopped } = answer("growth", "gains.massif");
  await lists(page, "#growing .name", ["keep", "keep"]);
  await lists(page, "#growing .served", ["read", "write"]);
  await lists(page, "#stopped .name", ["late", "(unattributed)", "step6", "step5", "step4"]);
  await holds(page, "#stopped .note", "too late to tell");
  const shown = [...rows, ...stopped.slice(0, 5)];
  await lists(page, "#gains .step", [
    ...shown.map(({ growth }) => `+${exact(growth)}`),
    `+${exact(stopped.slice(5).reduce((sum, { growth }) => sum + growth, 0))}`,
  ]);
  await lists(
    page,
    "#gains .ends",
    shown.map(({ start, end }) => `${exact(start)} → ${exact(end)}`),
  );
  await holds(page, "#stopped", "3 smaller rises");
  await holds(page, "#growth", "and 1 more path");
});

const stepped = profile(
  "stepped",
  Array.from({ length: 20 }, (_, step) => ({ tree: { "main;fill": step < 13 ? 10 : 9000 } })),
);

pageTest("a rise that has stopped is not called growth", exported(stepped), async (page) => {
  await holds(page, "#growth", "NoneMemory rose, but nothing is seen to keep growing.");
  await lists(page, "#gains .name", ["fill"]);
  assert.equal(await isVisible(page, "#growing"), false);
});

pageTest("bands go on after the last tree, marked as estimates", leaky, async (page) => {
  const heights = await page.$$eval("#timeline polygon[fill]", (bands) =>
    bands
      .slice(0, 2)
      .map(({ points }) => [11, 13].map((at) => Math.round(points[27 - at].y - points[at].y))),
  );
  for (const [atLastTree, atEnd] of heights)
    assert.ok(atEnd > 20 && Math.abs(atEnd - atLastTree) <= 1);
  const veil = await boxOf(page, ".estimate");
  const last = await (await page.$$(".tree-mark"))[11].boundingBox();
  assert.ok(veil.width > 50 && Math.abs(veil.left - last.x) < 5);
  await holds(page, "#timeline-hint", "After the last");
});

// fill allocates for itself, calls another owner, and is part of that owner's name.
const owned = exported(
  profile("owned", [
    {
      tree: {
        "main;fill": 3000,
        "main;fill;refill": 5000,
        "main;other;fill;strdup (strdup.c:42)": 1000,
        "main;refill": 1000,
      },
    },
  ]),
);

pageTest("a click on an owner shows exactly its stacks", owned, async (page) => {
  await click(page, "#owners button", "40.0%");
  assert.equal(await fragment(page), "#at=0&owner=fill");
  await holds(page, "#picked", "fill owns: 3.9 KiB (4,000 B), 40.0% of the heap");
  await lists(page, ".cell", ["all", "main", "fill", "other", "fill", "strdup"]);
  assert.equal(await widthShare(page, "fill"), 75);
  await lists(page, '#calls [aria-level="1"] .percent', ["30.0%", "10.0%"]);
  await page.click("#all-owners");
  assert.equal(await widthShare(page, "fill"), 80);
});

pageTest("an owner's colour marks only bytes that it owns", owned, async (page) => {
  const painted = () =>
    page.$$eval(".cell.owner, .cell.part-owner", (cells) =>
      cells.map((cell) => `${cell.textContent} ${cell.style.getPropertyValue("--owned")}`),
    );
  assert.deepEqual(await painted(), ["fill 37.5%", "refill 100%", "refill 100%", "fill 100%"]);
  await lists(page, ".cell.part-owner", ["fill"]);
  await page.select("#direction", "callers");
  assert.deepEqual(await painted(), ["refill 100%", "fill 100%", "fill 100%"]);
});

// One wrapper serves two owners, so no frame of its own tells whose its bytes are.
const wrapped = exported(
  profile("wrapped", [{ tree: { "main;load;xmalloc": 7000, "main;save;xmalloc": 3000 } }]),
);

pageTest("an owner's stacks include what it came through", wrapped, async (page) => {
  await click(page, "#owners button", "saveapp.c:1via xmalloc");
  await lists(page, "#calls .name", ["xmalloc", "save", "main"]);
  await lists(page, "#calls .percent", ["30.0%", "30.0%", "30.0%"]);
  await lists(page, ".cell.owner", ["save"]);
});

for (const name of ["words", "wide"]) {
  pageTest(`${name}: each owner's stacks sum to its row of top`, exported(name), async (page) => {
    for (const [index, { bytes }] of answer("top", `${name}.massif`).rows.slice(0, 3).entries()) {
      await (await page.$$("#owners button"))[index].click();
      for (const direction of ["callers", "callees"]) {
        await page.select("#direction", direction);
        await holds(page, "#flame-status", exact(bytes));
      }
    }
  });
}

const small = exported(
  profile("small", [
    { tree: { "main;early": 100 } },
    {
      tree: {
        "main;big;make": 960000,
        "main;medium;make": 39500,
        "main;tiny;make": 500,
        "main;operator[]": 0.5e5,
      },
    },
  ]),
  "--threshold=5",
);

pageTest("a match below the threshold is shown", small, async (page) => {
  await page.type("#search", "medium");
  await holds(page, "#matches", "Matches below the threshold are shown too");
  assert.equal(await widthShare(page, "make"), 91);
  assert.equal((await page.$$(".cell.match:not(.absent)")).length, 1);
  await lists(page, "#calls .match .name", ["medium"]);
});

pageTest("a match too narrow to draw can be zoomed to", `${small}#search=tiny`, async (page) => {
  assert.equal((await page.$$(".cell.match.absent")).length, 1);
  await page.click("#to-match");
  assert.equal(await widthShare(page, "tiny"), 100);
});

const lumpy = exported(
  profile("lumpy", [
    {
      tree: {
        "main;big": 9000,
        "LUMP;get": 800,
        "call_init (dl-init.c:1);??? (in /lib/libstdc++.so.6)": 700,
      },
    },
  ]),
);

pageTest("a search tells of lumps, and of an owner that is no frame", lumpy, async (page) => {
  const searches = {
    main: "Lumps of small stacks hold 800 B more",
    threshold: "Nothing matches.",
    "start-up": "the owner (C++ runtime start-up) does",
  };
  for (const [search, wanted] of Object.entries(searches)) {
    await press(page, "Escape", "/");
    await page.keyboard.type(search);
    await holds(page, "#matches", wanted);
  }
});

pageTest(
  "a search tells what was left out from what is not there",
  exported("wide"),
  async (page) => {
    await page.type("#search", "level1_9999");
    await holds(
      page,
      "#matches",
      "level1_9999 is in the profile, but here it was left out of this page",
    );
    await page.keyboard.type("9");
    assert.equal(await text(page, "#matches"), "Nothing matches.");
  },
);

pageTest("what was left out of the page has a cell and a row", exported("wide"), async (page) => {
  await press(page, "[");
  await page.select("#direction", "callers");
  assert.ok((await widthShare(page, "(left out of this page)")) > 5);
  await page.focus("#threshold");
  await press(page, "End");
  const rows = await page.$$eval('#calls [aria-level="1"] .size', (all) =>
    all.map(({ title }) => title),
  );
  const sum = rows.reduce((total, title) => total + Number(title.replace(/\D/g, "")), 0);
  await holds(page, "#tree-summary", exact(sum));
  await holds(page, "#calls", "(left out of this page)");
});

const names = Array.from({ length: 400 }, (_, index) => `f${index}`);
const long = exported(profile("chain", [{ tree: { [names.join(";")]: 1000 } }]));

pageTest(
  "a deep zoom marks the callers that it skips",
  `${long}#zoom=${names.slice(0, 40).join(";")}`,
  async (page) => {
    assert.deepEqual((await texts(page, ".cell")).slice(0, 15), [
      "all",
      "… 27 more frames",
      ...names.slice(27, 40),
    ]);
    await click(page, ".cell", "… 27 more frames");
    assert.match(await fragment(page), /;f26$/);
  },
);

pageTest("frames too deep to draw are marked", long, async (page) => {
  await click(page, ".cell", "1 more, too deep to draw");
  await holds(page, "#flame", "f399");
});

pageTest(
  "callers below the threshold have a row and a cell at every level",
  small,
  async (page) => {
    await holds(page, '#calls [aria-level="2"]', "39.1 KiB3.8%2 more callers below the threshold");
    await click(page, "#calls .row", "2 more callers");
    await lists(page, '#calls [aria-level="2"] .name', ["big", "medium", "tiny"]);
    await click(page, ".cell", "3 more, below the threshold");
    assert.equal(await text(page, "#threshold-value"), "4%");
    assert.equal(await widthShare(page, "operator[]"), 5);
  },
);

pageTest("warnings come before any figure", exported("cache", "--own=nobody"), async (page) => {
  await holds(page, "#warnings", "--own=nobody matches nothing");
  assert.ok((await boxOf(page, "#warnings")).bottom <= (await boxOf(page, "#peak")).top);
});

const whole = "app::Table<int, std::less<int> >::insert(int const&, unsigned long)";
const named = exported(
  profile("named", [
    { tree: { [`main;${whole} (table.h:9)`]: 6000, "main;??? (in /opt/libz.so)": 4000 } },
  ]),
);

pageTest("??? is explained", named, async (page) => {
  await holds(page, "#nameless", "has no symbol");
  await (await find(page, ".cell", "??? (libz.so)")).hover();
  await holds(page, "#tooltip", "has no symbol");
});

pageTest("??? is not explained where there is none", owned, async (page) => {
  assert.equal(await text(page, "#nameless"), "");
});

pageTest("whole names can be had", named, async (page) => {
  await click(page, ".cell", "app::Table::insert");
  await holds(page, "#flame-status", whole);
  await page.click("#whole-names");
  for (const part of [".cell", "#owners .name", "#calls .name"]) await holds(page, part, whole);
  await page.type("#search", "less<int>");
  await holds(page, "#matches", "60.0%");
});

const instances = exported(
  profile("instances", [
    { tree: { "main;put<int>(int) (t.h:1)": 700, "main;put<long>(long) (t.h:1)": 300 } },
  ]),
);

pageTest(
  "an instance is not given the bytes of the others",
  `${instances}#search=<int>&names=whole`,
  async (page) => {
    await holds(page, "#matches", "700 B, 70.0%");
    await click(page, ".cell", "put<int>(int)");
    await holds(
      page,
      "#flame-status",
      "1,000 B, 100.0% of the heap. Its instances are merged here",
    );
  },
);

// Without inline data, Massif gives a function the file and line of what was inlined into it.
const inlined = exported(
  profile("inlined", [{ tree: { "fill() (a.cpp:4)": 700, "fill() (table.h:137)": 300 } }]),
);

pageTest("a line is shown with its own file", inlined, async (page) => {
  await lists(page, '#calls [aria-level="1"] .place', ["a.cpp:4", "table.h:137"]);
  await lists(page, ".cell", ["all", "fill"]);
});

const prefix = "a_rather_long_name_space::and_a_long_class_name_too::";
const alike = exported(
  profile("alike", [{ tree: { [`main;${prefix}first`]: 600, [`main;${prefix}second`]: 400 } }]),
);

pageTest(
  "in a narrow window, rows show all of a name and can be touched",
  alike,
  async (page) => {
    const rows = await page.$$eval("#details .row", (all) =>
      all.map((row) => {
        const [outer, name] = [row, row.querySelector(".name")].map((each) =>
          each.getBoundingClientRect(),
        );
        return outer.height >= 44 && name.right <= outer.right && name.bottom <= outer.bottom;
      }),
    );
    assert.deepEqual(rows, Array(5).fill(true));
    assert.ok((await boxOf(page, ".cell")).height >= 30);
    await click(page, ".cell", `${prefix}second`);
    assert.ok((await boxOf(page, "#flame-status .name")).right <= 390);
    assert.ok(await isVisible(page, "#flame-status .name"));
  },
  { width: 390 },
);

pageTest("with no timeline there is no chart", exported("dhat"), async (page) => {
  assert.equal(await isVisible(page, "#overview"), false);
  await holds(page, "#growth", "This profile has no timeline.");
  await lists(page, "#snapshot option", [
    "Snapshot 0: 9.3 KiB (peak)",
    "Snapshot 1: 1,000 B (exit)",
  ]);
  await press(page, "z", "]");
  await holds(page, "#tree-summary", "Snapshot 1, at the exit: the heap is 1,000 B");
});

const COUNTS = {
  blocks: ["Live blocks at the peak6 blocks", "leak5 blocks, 83.3% of the live block count"],
  "allocated-bytes": [
    "Allocated bytes34.2 KiB 35,000 BOver the whole run",
    "churn24.4 KiB (25,000 B), 71.4% of the allocated total",
  ],
  "allocated-blocks": [
    "Allocations111 blocksOver the whole run",
    "churn100 blocks, 90.1% of the allocation count",
  ],
};
for (const [count, [card, frame]] of Object.entries(COUNTS)) {
  pageTest(
    `--count=${count} is drawn in its own words`,
    exported("dhat", `--count=${count}`),
    async (page) => {
      await holds(page, "#peak", card);
      await click(page, ".cell", await text(page, "#largest .name"));
      assert.ok((await text(page, "#flame-status")).replace("app.c", "").startsWith(frame));
      assert.doesNotMatch(await page.$eval("main", (main) => main.innerText), /heap/);
    },
  );
}
