// For looking at a change: CHROMIUM=/usr/bin/chromium node screenshot.js FILE.html FILE.svg...
// writes FILE.wide.png and FILE.narrow.png beside each, the narrow one in the dark scheme.
import { writeFileSync } from "node:fs";
import { basename } from "node:path";
import { launch, visit } from "./browser.js";

const LOOKS = { wide: { width: 1280 }, narrow: { width: 400, scheme: "dark" } };

/** An SVG is shown as a README shows it: as an image that shrinks to fit. */
function pageFor(file) {
  if (!file.endsWith(".svg")) return file;
  writeFileSync(`${file}.html`, `<img src="${basename(file)}" style="max-width: 100%">`);
  return `${file}.html`;
}

const browser = await launch();
for (const file of process.argv.slice(2)) {
  for (const [name, look] of Object.entries(LOOKS)) {
    const { page, faults } = await visit(browser, pageFor(file), look);
    const image = await page.$("img");
    await (image ?? page).screenshot({ path: `${file}.${name}.png`, fullPage: !image });
    for (const fault of image ? [] : faults) console.log(`${file}: ${fault}`);
    await page.close();
  }
}
await browser.close();
