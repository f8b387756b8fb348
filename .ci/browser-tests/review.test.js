// @ts-check
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const CASCADE = "golden/terraform-1.15.5/aws-subnet-cascade/plan.bin";
const TAGS = "golden/terraform-1.15.5/aws-tags-waf/plan.bin";
const folder = mkdtempSync(join(tmpdir(), "tfjson-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu", "--disable-quic"] });
/** Script errors, breaches of the page's policy, dialogs and requests. @type {string[]} */
const incidents = [];
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @type {(plans: string[], options?: import("playwright-core").BrowserContextOptions) => Promise<Page>} */
async function open(plans, options = {}) {
  const file = join(folder, "review.html");
  const words = ["review", "--format", "html", ...plans];
  writeFileSync(file, execFileSync(process.env.TFJSON ?? "tfjson", words, { maxBuffer: 1 << 28 }));
  const page = await browser.newPage({ offline: true, ...options });
  const url = pathToFileURL(file).href;
  page.on("pageerror", (error) => incidents.push(error.message));
  page.on("console", (message) => incidents.push(message.text()));
  page.on("dialog", (dialog) => incidents.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => request.url() === url || incidents.push(request.url()));
  await page.goto(url);
  return page;
}

/** A plan that updates each address's `input`. @type {(updates: string[][]) => string} */
function planOf(updates) {
  const changes = updates.map(([key, input]) => ({
    address: `terraform_data.a[${JSON.stringify(key)}]`,
    mode: "managed",
    type: "terraform_data",
    name: "a",
    index: key,
    provider_name: "terraform.io/builtin/terraform",
    change: { actions: ["update"], before: { input: "old" }, after: { input }, after_unknown: {}, before_sensitive: {}, after_sensitive: {} },
  }));
  const file = join(folder, "plan.json");
  writeFileSync(file, JSON.stringify({ format_version: "1.2", terraform_version: "1.15.5", applyable: true, complete: true, planned_values: {}, resource_changes: changes }));
  return file;
}

/** @type {(page: Page) => Promise<string[]>} */
const shown = (page) =>
  page.$$eval(".subject b", (all) => all.filter((one) => one.checkVisibility()).map((one) => one.textContent ?? ""));
/** @type {(page: Page) => Promise<string>} */
const status = (page) => page.innerText("#status");

test("search finds addresses and values, and says what it hides", async () => {
  const page = await open([CASCADE]);
  const everything = await shown(page);
  await page.fill("#search", "BROKER_console");
  assert.deepEqual(await shown(page), ["aws_security_group_rule.broker_console"]);
  assert.match(await status(page), /^Showing 1 of \d+\. Hidden: Destroy 1, Replace 5, Update 7, Create 1/);
  await page.fill("#search", "10.60.4.0/22 cidr_block aws_subnet");
  assert.ok((await shown(page)).includes('module.zone["b"].aws_subnet.this'));
  await page.fill("#search", "no-such-thing");
  assert.deepEqual(await shown(page), []);
  await page.click("#reset");
  assert.deepEqual(await shown(page), everything);
});

test("the totals filter by action", async () => {
  const page = await open([CASCADE]);
  await page.click("text=1 to destroy");
  assert.deepEqual(await shown(page), ['aws_vpc_security_group_ingress_rule.broker_peers["10.60.1.0/24"]']);
  await page.click("text=6 to replace");
  assert.equal((await shown(page)).length, 7);
  assert.match(await status(page), /Hidden: Update 7, Create 1/);
});

test("each filter shows as many as its total says", async () => {
  const page = await open([TAGS, "golden/terraform-1.15.5/aws-drift-import/plan.bin"]);
  const buttons = await page.locator("#totals button").all();
  assert.ok(buttons.length > 5);
  for (const button of buttons) {
    await button.click();
    assert.match(await status(page), new RegExp(`^Showing ${parseInt(await button.innerText())} of`));
    await button.click();
  }
});

test("modules fold, and a search looks inside them", async () => {
  const page = await open([CASCADE]);
  const volume = 'module.zone["b"].aws_ebs_volume.queues';
  await page.click(`.module > summary:has-text('module.zone["b"]')`);
  assert.deepEqual(await page.locator(".replace b:visible").allInnerTexts(), ["aws_security_group_rule.broker_console"]);
  await page.click("#fold");
  assert.deepEqual(await shown(page), []);
  await page.fill("#search", "aws_ebs_volume");
  assert.ok((await shown(page)).includes(volume));
  await page.fill("#search", "");
  assert.deepEqual(await shown(page), []);
  await page.click("#unfold");
  assert.ok((await shown(page)).includes(volume));
});

test("the keyboard filters, searches and folds", async () => {
  const page = await open([CASCADE]);
  const everything = await shown(page);
  /** @type {(...keys: string[]) => Promise<string[]>} */
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    return shown(page);
  };
  assert.equal((await press("Tab", "Space")).length, 1);
  assert.deepEqual(await press("Escape"), everything);
  assert.deepEqual(await press("/", ..."broker_console"), ["aws_security_group_rule.broker_console"]);
  assert.deepEqual(await press("Escape", "Tab", "Tab", "Tab", "Tab", "Enter"), everything.slice(1));
});

test("several plans are searched together", async () => {
  const page = await open([CASCADE, TAGS]);
  assert.deepEqual(await page.locator("th").allInnerTexts(), [CASCADE, TAGS]);
  await page.fill("#search", "aws_wafv2_web_acl");
  assert.equal(await page.locator("#plan-0 article:visible").count(), 0);
  assert.ok(await page.locator("#plan-1 article:visible").count());
});

test("the theme follows the system until it is switched", async () => {
  const page = await open([CASCADE], { colorScheme: "dark", viewport: { width: 360, height: 700 } });
  const isWhite = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor === "rgb(255, 255, 255)");
  assert.equal(await isWhite(), false);
  await page.click("#theme");
  assert.equal(await isWhite(), true);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("the report reads without scripts", async () => {
  const page = await open([CASCADE], { javaScriptEnabled: false });
  assert.match(await page.innerText("body"), /6 to replace[^]*aws_ebs_volume\.queues/);
  assert.equal(await page.isVisible("#search"), false);
});

test("hostile values and addresses stay text", async () => {
  const hostile = ["</script><script>alert(1)</script>", "<img src=x onerror=alert(1)>", "' onfocus='alert(1)", "</details></main><!--", "&lt;b&gt;"];
  const page = await open([planOf([...hostile, '"\u001b[2J\u202e'].map((text) => [text, text]))]);
  assert.equal(await page.locator("img, [onerror], [onfocus], main script").count(), 0);
  assert.equal(await page.locator("main .module article").count(), hostile.length + 1);
  assert.doesNotMatch(await page.innerText("body"), /[\u001b\u202e]/);
  for (const text of hostile) {
    await page.fill("#search", text);
    assert.deepEqual(await shown(page), [`terraform_data.a["${text}"]`]);
    assert.ok((await page.innerText("article:visible ins")).includes(text));
  }
});

for (const isGrouped of [true, false]) {
  test(`one of 10,000 resources is found, ${isGrouped ? "in one item" : "each an item"}`, async () => {
    const updates = Array.from({ length: 10_000 }, (_, at) => [`key-${at}`, isGrouped ? "new" : `new-${at}`]);
    const page = await open([planOf(updates)]);
    await page.fill("#search", "key-9876");
    assert.equal(await status(page), "Showing 1 of 10000. Hidden: Update 9999.");
    await page.getByText('terraform_data.a["key-9876"]').click();
    await page.close();
  });
}

test("no page raised an error or made a request", () => assert.deepEqual(incidents, []));
