// The search, the chart of what is picked, the counts, whole runs, and what a page does not tell.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import {
  boxOf,
  click,
  exported,
  fragment,
  holds,
  isVisible,
  lists,
  msprint,
  pageTest,
  press,
  profile,
  text,
  texts,
  travel,
} from "./support.js";

/** Pastes it in place of the last search, and returns what the page says. */
async function search(page, words) {
  await page.$eval(
    "#search",
    (box, value) => {
      box.value = value;
      box.dispatchEvent(new Event("input"));
    },
    words,
  );
  return text(page, "#matches");
}

const longName = `${"space::Name".repeat(60)}::get`;
const named = exported(
  profile("searched", [
    {
      tree: {
        "main;name(int) (file.cpp:12)": 4000,
        "main;other;name(int) (file.cpp:20)": 2000,
        "main;T::operator()(int) (t.h:1)": 1000,
        "main;T::operator[](int) (t.h:2)": 500,
        [`main;${longName}`]: 250,
      },
    },
  ]),
);

pageTest("a search is for plain text, in both forms of a name", named, async (page) => {
  await click(page, ".cell", "name");
  assert.match(await search(page, await text(page, "#flame-status .name")), /\(6,000 B\)/);
  assert.match(await search(page, "OPERATOR()"), /^1,000 B,/);
  assert.match(await search(page, "operator[]"), /^500 B,/);
  assert.match(await search(page, "^name|get"), /^Nothing matches\. For a regular expression/);
});

pageTest("no expression freezes the page", `${named}#match=expression`, async (page) => {
  const searches = {
    "(\\w+:*)+Foo": "Nothing matches.",
    "(\\w+:*)+get$": "250 B,",
    "^(other|x)$": "(2,000 B)",
    "^[[:alpha:]]{5}$|t[]i]ny": "(2,000 B)",
    "^[^a-s]:{1,2}operator\\[": "500 B,",
    "^(space::name){2,}::ge?t?$": "250 B,",
    "\\<oth": "(2,000 B)",
    "\\<ther|othe\\>": "Nothing matches.",
    "cpp:1.$": "(4,000 B)",
    "(a*)*()+other": "(2,000 B)",
    "name(": "That is not an expression.",
    "*name": "That is not an expression.",
    "[name": "That is not an expression.",
    "((a{999}){999}){999}": "takes too long",
  };
  for (const [words, wanted] of Object.entries(searches)) {
    const said = await search(page, words);
    assert.ok(said.includes(wanted), `${words}: ${said}`);
  }
});

pageTest("a search for a line lights only the cell that has it", named, async (page) => {
  assert.match(await search(page, "file.cpp:20"), /\(2,000 B\)/);
  const rows = await page.$$eval(".cell.match", (all) =>
    all.map((cell) => `${cell.textContent} ${cell.style.getPropertyValue("--row")}`),
  );
  assert.deepEqual(rows, ["name 3"]);
});

pageTest("a match outside the zoom is marked", `${named}#zoom=main;other`, async (page) => {
  assert.match(await search(page, "operator"), /All of them are outside the zoom/);
  await lists(page, ".cell.hides-match", ["main"]);
  await page.click("#to-match");
  await lists(page, ".cell.match", ["T::operator()"]);
});

const crowd = Object.fromEntries(Array.from({ length: 9000 }, (_, at) => [`main;f${at}`, 10]));
const trimmed = profile("trimmed", [
  { tree: { "main;big": 1e6, "main;small": 5, ...crowd } },
  { tree: { "main;big": 2e6, "main;small": 5e5 } },
]);

pageTest(
  "a frame that the page left out is not called absent",
  `${exported(trimmed)}#zoom=main;small`,
  async (page) => {
    await press(page, "[");
    await holds(page, "#flame-note", "Here small was left out of this page");
  },
);

const slow = exported(
  profile(
    "slow",
    Array.from({ length: 12 }, (_, step) => ({
      tree: { "main;load;keep": 32e6, "main;serve;keep": 10000 * (step + 1), "main;log": 1e6 },
    })),
  ),
);

/** How much of the chart's height the line crosses. */
async function rise(page) {
  return (await boxOf(page, "#trend .spark")).height / (await boxOf(page, "#trend-chart")).height;
}

pageTest("what is picked is drawn over time, on its own scale", slow, async (page) => {
  assert.equal(await isVisible(page, "#trend"), false);
  const picks = [
    ["#growing button", "keep", "gained, from serve", "At most 120,000 B"],
    ["#largest button", "keep", "All that keep owns", "At most 32,120,000 B"],
    ["#growth button", "keep", "gained, from serve", "At most 120,000 B"],
    ["#legend button", "keep", "All that keep owns", "At most 32,120,000 B"],
    ["#owners button", "keep", "All that keep owns", "At most 32,120,000 B"],
  ];
  for (const [buttons, name, title, note] of picks) {
    await click(page, buttons, name);
    await holds(page, "#trend-title", title);
    await holds(page, "#trend-note", note);
    assert.ok((await rise(page)) > 0.5, buttons);
    assert.equal((await texts(page, "#trend .dot")).length, 12);
    await press(page, "Escape");
  }
  await search(page, "serve");
  await holds(page, "#trend-note", "At most 120,000 B");
  assert.ok((await rise(page)) > 0.5);
});

pageTest(
  "a search counts only the picked owner's stacks",
  `${slow}#owner=keep&search=main`,
  async (page) => {
    await holds(page, "#matches", "(32,120,000 B)");
    await holds(page, "#trend", "Stacks of keep that match main");
  },
);

pageTest("a link keeps the growing row", `${slow}#owner=keep&growth=1`, (page) =>
  holds(page, "#trend-title", "from serve"),
);

pageTest("a DHAT page has a switch for its four counts", exported("dhat"), async (page) => {
  await lists(page, "#counts .name", ["spike", "leak", "churn", "churn"]);
  await click(page, "#counts button", "Allocations111 blocks90.1% churn");
  assert.match(await fragment(page), /^#count=allocated-blocks&/);
  await lists(page, "#owners .size", ["100 blocks", "10 blocks", "1 block"]);
  await page.reload();
  await holds(page, "#peak", "Allocations111 blocks");
  await travel(page, -1);
  await lists(page, "#owners .name", ["spike", "leak"]);
  await holds(page, "#tree-summary", "the heap is 9,500 B");
});

pageTest("one count has no switch", slow, async (page) => {
  assert.equal(await isVisible(page, "#counts"), false);
});

msprint("export", "nights", "-o", "runs.html");

pageTest("whole runs go by their names", "runs.html", async (page) => {
  const labels = await texts(page, "#timeline text");
  for (const label of ["Run", "mon.massif", "tue.massif", "wed.massif"])
    assert.ok(labels.includes(label), `${labels}`);
  await holds(page, "#growth", "From mon.massif to wed.massif");
  assert.equal(await isVisible(page, "#gains"), false);
  await click(page, "#growth button", "rose most");
  await holds(page, "#trend-title", "All that open_session owns");
  await holds(page, "#tree-summary", "Run mon.massif: the heap");
  assert.doesNotMatch(await page.$eval("body", (body) => body.innerText), /snapshot|Time \(/i);
});

mkdirSync("home-of-ann", { recursive: true });
profile(
  "home-of-ann/private",
  [
    {
      tree: {
        "main (/home/ann/app/main.c:1);load (/home/ann/app/io/load.c:2)": 900,
        "main (/home/ann/app/main.c:1);run<(lambda at /home/ann/app/main.c:3:4)>() (/usr/include/x/run.h:5)": 100,
      },
    },
  ],
  "/home/ann/app/serve --password=hunter2",
);
msprint(
  "export",
  resolve("home-of-ann/private.massif"),
  "--baseline=home-of-ann/private.massif",
  "-o",
  "private.html",
);

pageTest("a page tells neither arguments nor folders", "private.html", async (page) => {
  assert.doesNotMatch(readFileSync("private.html", "utf8"), /hunter2|\bann\b/);
  await lists(page, "h1", ["serve"]);
  await holds(page, "#owners", "loadio/load.c:2");
});
