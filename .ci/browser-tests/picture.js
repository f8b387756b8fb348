// @ts-check
// Takes the README's picture of a plan's page. From the repository's root:
//   node .ci/browser-tests/picture.js PLAN [PICTURE]
import { writeFileSync } from "node:fs";
import { launch, review } from "./support.js";

const MOST_BYTES = 150_000;
const [plan, file = "docs/review-page.png"] = process.argv.slice(2);
if (!plan) throw new Error("usage: node .ci/browser-tests/picture.js PLAN [PICTURE]");

const html = review([plan]);
const browser = await launch("Chromium");
try {
  const page = await browser.newPage();
  await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "light" }]);
  await page.setContent(html);
  // A page dense with text loses rows from the bottom until it fits.
  let [picture, height] = [await page.screenshot(), 720];
  while (picture.length >= MOST_BYTES) {
    height -= 40;
    picture = await page.screenshot({ clip: { x: 0, y: 0, width: 1280, height } });
  }
  writeFileSync(file, picture);
  console.log(`${file}: 1280x${height}, ${picture.length} bytes`);
} finally {
  await browser.close();
}
