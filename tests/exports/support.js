// What the tests of the page share. They run in the directory that page.sh has filled.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { launch, visit } from "./browser.js";

const browser = await launch();
after(() => browser.close());

/** A test that also fails on any message in the console, error, dialog or request. */
export function pageTest(name, file, body, look) {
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

export const msprint = (...words) =>
  execFileSync(process.env.MSPRINT, words, {
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: Infinity,
  });
export const answer = (...words) => JSON.parse(msprint(...words, "--json"));

/** Exports NAME.massif, and returns the page's name. */
export function exported(name, ...options) {
  const file = `${[name, ...options].join("").replace(/\W+/g, "-")}.html`;
  msprint("export", `${name}.massif`, ...options, "-o", file);
  return file;
}

/** Massif's lines for stacks, which are pairs of frames from the allocator outward, and bytes. */
function treeLines(label, stacks, depth) {
  const sum = (some) => some.reduce((total, [, bytes]) => total + bytes, 0);
  const callers = [...new Set(stacks.map(([frames]) => frames[depth]))]
    .filter(Boolean)
    .map((name) => [name, stacks.filter(([frames]) => frames[depth] === name)])
    .sort(([, a], [, b]) => sum(b) - sum(a));
  const labelOf = (name) =>
    name === "LUMP"
      ? "in 2 places, all below massif's threshold (1.00%)"
      : `0x1000: ${name}${name.endsWith(")") ? "" : " (app.c:1)"}`;
  return [
    `${" ".repeat(depth)}n${callers.length}: ${sum(stacks)} ${label}`,
    ...callers.flatMap(([name, some]) => treeLines(labelOf(name), some, depth + 1)),
  ];
}

/**
 * Writes NAME.massif and returns NAME. A snapshot has `extra` and `stacks`, and either a `heap` or
 * a `tree` such as {"main;load": 100}. They are a second apart. The frame LUMP is a lump.
 */
export function profile(name, snapshots, command = "./app") {
  const lines = snapshots.flatMap(({ tree, heap, extra = 0, stacks = 0 }, number) => {
    const paths = Object.entries(tree ?? {}).map(([path, n]) => [path.split(";").reverse(), n]);
    return [
      `snapshot=${number}\ntime=${number * 1000}`,
      `mem_heap_B=${heap ?? paths.reduce((total, [, bytes]) => total + bytes, 0)}`,
      `mem_heap_extra_B=${extra}\nmem_stacks_B=${stacks}\nheap_tree=${tree ? "detailed" : "empty"}`,
      ...(tree ? treeLines("(heap allocation functions)", paths, 0) : []),
    ];
  });
  writeFileSync(
    `${name}.massif`,
    `desc: (none)\ncmd: ${command}\ntime_unit: ms\n${lines.join("\n")}\n`,
  );
  return name;
}

export const exact = (bytes) => `${bytes.toLocaleString("en-US")} B`;
export const texts = (page, selector) =>
  page.$$eval(selector, (all) => all.map((element) => element.textContent));
export const text = async (page, selector) => (await texts(page, selector)).join("\n");
export const valueOf = (page, selector) => page.$eval(selector, ({ value }) => value);
export const fragment = (page) => page.evaluate(() => location.hash);
export const boxOf = (page, selector) =>
  page.$eval(selector, (element) => element.getBoundingClientRect().toJSON());
export const isVisible = (page, selector) =>
  page.$eval(selector, (element) => element.checkVisibility());

export async function holds(page, selector, part) {
  const whole = await text(page, selector);
  assert.ok(whole.includes(part), `'${part}' is not in ${selector}: '${whole.slice(0, 500)}'`);
}

export async function lists(page, selector, wanted) {
  assert.deepEqual(await texts(page, selector), wanted);
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** The first element whose text holds the part, or for a cell, is the name. */
export async function find(page, selector, part) {
  const all = await texts(page, selector);
  const index = all.findIndex((each) =>
    selector === ".cell" ? each === part : each.includes(part),
  );
  assert.notEqual(index, -1, `no ${selector} reads '${part}': ${all.slice(0, 50)}`);
  return (await page.$$(selector))[index];
}

export const click = async (page, selector, part) => (await find(page, selector, part)).click();

export async function widthShare(page, name) {
  const part = await (await find(page, ".cell", name)).boundingBox();
  return Math.round((100 * part.width) / (await boxOf(page, "#flame")).width);
}

/** Goes back or forward, and waits until the page has heard of it. */
export function travel(page, steps) {
  return page.evaluate(
    (delta) =>
      new Promise((done) => {
        window.addEventListener("popstate", () => done(), { once: true });
        history.go(delta);
      }),
    steps,
  );
}
