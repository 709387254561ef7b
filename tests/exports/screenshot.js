// For looking at a change: CHROMIUM=/usr/bin/chromium node screenshot.js FILE.html FILE.svg...
// writes FILE.LOOK.png beside each, for each look or those in $LOOKS. A page may have a #fragment.
import { writeFileSync } from "node:fs";
import { basename } from "node:path";
import { launch, visit } from "./browser.js";

const LOOKS = {
  "wide-light": { width: 1280, scheme: "light" },
  "wide-dark": { width: 1280, scheme: "dark" },
  "narrow-light": { width: 390, scheme: "light" },
  "narrow-dark": { width: 390, scheme: "dark" },
};

/** An SVG is shown as a README shows it: as an image that shrinks to fit. */
function pageFor(file) {
  if (!file.endsWith(".svg")) return file;
  writeFileSync(`${file}.html`, `<img src="${basename(file)}" style="max-width: 100%">`);
  return `${file}.html`;
}

const browser = await launch();
for (const file of process.argv.slice(2)) {
  for (const name of process.env.LOOKS?.split(" ") ?? Object.keys(LOOKS)) {
    const { page, faults } = await visit(browser, pageFor(file), LOOKS[name]);
    const image = await page.$("img");
    const path = `${file.split("#")[0]}.${name}.png`;
    await (image ?? page).screenshot({ path, fullPage: !image });
    for (const fault of image ? [] : faults) console.log(`${file}: ${fault}`);
    await page.close();
  }
}
await browser.close();
