// Opens exported files in Chromium or Firefox, and records all that a page should never do.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

/** Neither may reach for the network on its own account. */
const LAUNCH_OPTIONS = {
  chromium: {
    executablePath: process.env.CHROMIUM,
    pipe: true,
    args: [
      ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-quic",
      "--disable-sync",
      "--host-resolver-rules=MAP * ~NOTFOUND",
    ],
  },
  firefox: {
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    extraPrefsFirefox: {
      "network.dns.disabled": true,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
    },
  },
};

export const browserName = process.env.BROWSER_NAME ?? "chromium";

export function launch() {
  return puppeteer.launch({ ...LAUNCH_OPTIONS[browserName], timeout: 120000 });
}

/** The file may be followed by a fragment. */
export function addressOf(file) {
  const [, path, fragment] = /^([^#]*)(.*)$/.exec(file);
  return pathToFileURL(resolve(path)).href + fragment;
}

/** Returns the page, and a list that gains a line for each message, error, dialog or request. */
export async function visit(browser, file, { width = 1280, height = 900, scheme } = {}) {
  const page = await browser.newPage();
  const faults = [];
  page.on("console", (message) => faults.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => faults.push(`error: ${error.message}`));
  page.on("dialog", (dialog) => {
    faults.push(`dialog: ${dialog.message()}`);
    dialog.dismiss();
  });
  page.on("request", (request) => {
    // Firefox loads the font of its own drop-down lists from a data: address.
    const isOwn = request.isNavigationRequest() || request.url().startsWith("data:font/");
    if (!isOwn) faults.push(`request: ${request.url()}`);
  });
  await page.setViewport({ width, height });
  if (scheme) await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: scheme }]);
  await page.goto(addressOf(file));
  return { page, faults };
}
