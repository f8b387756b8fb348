// @ts-check
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, review } from "./support.js";

const GOLDEN = "golden/terraform-1.15.5";
/** @type {(name: string) => string} */
const planOf = (name) => `${GOLDEN}/${name}/plan.bin`;
const CLOUDS = readdirSync(GOLDEN).filter((name) => /^(aws|azure|gcp|helm|k8s)-/.test(name));
const SCREENS = [[390, 844], [844, 390], [768, 1024], [1024, 768], [1920, 1080]];
const VOLUME = 'module.zone["b"].aws_ebs_volume.queues';
/** Its edits name the volume. */
const ATTACHMENT = 'module.zone["b"].aws_volume_attachment.queues';
const CONSOLE = "aws_security_group_rule.broker_console";
const HOSTILE = ["</script><script>alert(1)</script>", "<img src=x onerror=alert(1)>", "' onfocus='alert(1)", "</details></main><!--", "&lt;b&gt;"];
const folder = mkdtempSync(join(tmpdir(), "tfjson-"));
after(() => rmSync(folder, { recursive: true }));

/** @type {(name: string, html: string) => string} */
function urlOf(name, html) {
  writeFileSync(join(folder, name), html);
  return pathToFileURL(join(folder, name)).href;
}

/** The page of a plan that updates each key's `input`. @type {(updates: string[][]) => string} */
function pageOf(updates) {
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
  return review([file]);
}

const cascade = review([planOf("aws-subnet-cascade")]);
/** The unit tests' report, which has every kind of finding, a repeated plan and a failed one. */
const made = readFileSync("src/render/review/html/snapshots/tfjson__render__review__html__tests__many_plans.snap", "utf8");
const PAGES = {
  cascade: urlOf("cascade.html", cascade),
  scriptless: urlOf("scriptless.html", cascade.replace(/<script>[^]*<\/script>/, "")),
  made: urlOf("made.html", cascade.replace(/<h1>[^]*<\/main>/, () => made.slice(made.indexOf("<h1>")))),
  two: urlOf("two.html", review(["aws-tags-waf", "aws-drift-import"].map(planOf))),
  clouds: urlOf("clouds.html", review([...CLOUDS, "errored-partial"].map(planOf))),
  failed: urlOf("failed.html", review([planOf("errored-partial")])),
  drift: urlOf("drift.html", review([planOf("aws-drift-import")])),
  idle: urlOf("idle.html", review([planOf("no-changes")])),
  fleet: urlOf("fleet.html", pageOf(Array.from({ length: 400 }, (_, at) => [`svc-${at}`, `svc-${at}-2`]))),
  hostile: urlOf("hostile.html", pageOf([...HOSTILE, '"\u001b[2J\u202e'].map((text, at) => [text, text + at]))),
  large: urlOf("large.html", pageOf(Array.from({ length: 10_000 }, (_, at) => [`key-${at}`, at < 5000 ? "new" : `new-${at * 7}`]))),
};

for (const name of ["Chromium", "Firefox"]) {
  describe(name, () => {
    /** @type {import("puppeteer-core").Browser} */
    let browser;
    /** @type {import("puppeteer-core").Page} */
    let page;
    /** Script errors, breaches of the page's policy, dialogs and requests. @type {string[]} */
    const incidents = [];
    before(async () => {
      browser = await launch(name);
      page = await browser.newPage();
      page.on("pageerror", (error) => incidents.push(String(error)));
      page.on("console", (message) => incidents.push(message.text()));
      page.on("dialog", (dialog) => incidents.push(dialog.message()) && dialog.dismiss());
      // Firefox draws the arrows of folds with a font of its own, and reports that as a request.
      const own = [pathToFileURL(folder).href, "data:font/"];
      page.on("request", (request) => own.some((start) => request.url().startsWith(start)) || incidents.push(request.url()));
    });
    after(() => browser?.close());

    let visits = 0;
    /** A new query makes it a new document. @type {(url: string, fragment?: string) => Promise<unknown>} */
    const open = (url, fragment = "") => page.goto(`${url}?${visits++}${fragment}`);
    /** @type {(check: () => Promise<unknown>) => Promise<void>} */
    async function onEveryScreen(check) {
      try {
        for (const [width, height] of SCREENS) {
          await page.setViewport({ width, height });
          await check().catch((cause) => assert.fail(`at ${width}x${height}: ${cause.stack}`));
        }
      } finally {
        await page.setViewport({ width: 1280, height: 720 });
      }
    }
    /** As if it were typed in the address bar. @type {(fragment: string) => Promise<unknown>} */
    const follow = (fragment) =>
      page.evaluate((hash) => new Promise((done) => (addEventListener("hashchange", () => done(0)), (location.hash = hash))), fragment);
    /** The text of what matches and is not hidden or folded. @type {(selector?: string) => Promise<string[]>} */
    const shown = (selector = ".subject b") =>
      page.evaluate(
        (selector) =>
          [...document.querySelectorAll(selector)]
            .filter((one) => !one.closest("[hidden], details:not([open]) > :not(summary)"))
            .map((one) => one.textContent ?? ""),
        selector,
      );
    const status = async () => (await shown("#status"))[0];
    /** @type {(text: string) => Promise<unknown>} */
    const search = (text) =>
      page.$eval("input", (input, text) => Object.assign(input, { value: text }).dispatchEvent(new Event("input")), text);
    /** Waits until nothing covers the first match that is not hidden, and it is on the screen. @type {(selector: string) => Promise<unknown>} */
    const comesIntoView = (selector) =>
      page.waitForFunction(
        (selector) => {
          const element = [...document.querySelectorAll(selector)].find((one) => !one.closest("[hidden]"));
          const box = element?.getClientRects()[0];
          return box && element.contains(document.elementFromPoint(box.left + 2, box.top + box.height / 2));
        },
        { timeout: 10_000 },
        selector,
      );
    /** @type {(count: number) => Promise<void>} */
    const back = async (count) => {
      await page.evaluate((count) => new Promise((done) => (addEventListener("popstate", () => done(0)), history.go(-count))), count);
    };
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);

    test("every destroy and replacement is on the first screen, in a line or two", async () => {
      await open(PAGES.cascade);
      const boxes = await page.$$eval(".loss", (all) => all.map((one) => one.getBoundingClientRect().toJSON()));
      assert.equal(boxes.length, 7);
      assert.ok(boxes.every(({ bottom, height }) => bottom <= 720 && height < 45));
    });

    test("a search finds addresses, values and actions, and the counts follow", async () => {
      await open(PAGES.cascade);
      const everything = await shown();
      await search("BROKER_console");
      assert.deepEqual(await shown(), [CONSOLE]);
      assert.deepEqual(await shown(".loss a"), [CONSOLE]);
      assert.match(await status(), /^Showing 1 of 15 resources\. Hidden: .*Destroy 1, Replace 5, Update 7, Create 1/);
      assert.deepEqual(await shown("#totals .replace"), ["1 of 6 to replace"]);
      await search("aws_volume_attachment.queues");
      assert.deepEqual(await shown(".module > summary [data-count]"), ["1 of 5 resources"]);
      assert.deepEqual(await shown(".context a"), ['module.zone["b"].aws_subnet.this', 'module.zone["b"].aws_instance.broker']);
      await search("delete broker_peers");
      assert.deepEqual(await shown(), ['aws_vpc_security_group_ingress_rule.broker_peers["10.60.1.0/24"]']);
      await search("no-such-thing");
      assert.deepEqual(await shown("main :is(h2, p:not(.notice), b)"), []);
      await page.click("#reset");
      assert.deepEqual(await shown(), everything);
      assert.deepEqual(await shown("#totals .replace, mark"), ["6 to replace"]);
    });

    test("a search marks its first match and scrolls to it, even in an unchanged value", async () => {
      await open(PAGES.cascade);
      await page.evaluate(() => scrollTo(0, 2000));
      await search("ingress[ssh].from_port");
      assert.deepEqual(await shown(), ["aws_security_group.admin"]);
      assert.deepEqual(await shown(".unchanged p:has(mark)"), ["ingress[ssh].from_port = 22"]);
      await search("ingress aws_network_acl");
      assert.deepEqual(await shown(".unchanged p"), []);
      await search("");
      await page.evaluate(() => scrollTo(0, 2000));
      await search("aws_");
      await comesIntoView("mark.first");
    });

    test("the URL holds the search, the filter and the link, through reload and Back", async () => {
      await open(PAGES.cascade);
      const everything = await shown();
      await page.click("#totals .replace");
      await page.type("#search", "ebs_v");
      await page.click('.loss a[href$="aws_ebs_volume.queues"]');
      const fragment = await page.evaluate(() => location.hash);
      assert.equal(fragment, "#q=ebs_v&only=replace&at=%2Fmodule.zone-b.aws_ebs_volume.queues");
      await page.reload();
      assert.deepEqual([await shown(), await shown(".linked b")], [[VOLUME, ATTACHMENT], [VOLUME]]);
      await back(2);
      assert.equal((await shown()).length, 6);
      await back(1);
      assert.deepEqual(await shown(), everything);
      await open(PAGES.cascade, "#q=nothing&only=bogus&at=/aws_security_group.admin");
      await comesIntoView(".linked a");
    });

    test("each action shows as many as its total says", async () => {
      await open(PAGES.two);
      const totals = await shown("#totals button");
      const pressed = await page.$$eval("#totals button", (all) =>
        all.map((button) => [button.click(), button.textContent, button.click()][1]),
      );
      assert.ok(totals.length > 5);
      assert.deepEqual(pressed, totals);
    });

    test("findings and plans follow a search, and a failure stays", async () => {
      await open(PAGES.made);
      await search("prod");
      assert.deepEqual(await shown("th"), ["staging", "prod"]);
      assert.deepEqual(await shown("#totals .update"), ["2 of 4 to update"]);
      await search("guard");
      assert.deepEqual([await shown(), await shown(".finding code")], [["db.main"], ["db.main"]]);
      assert.deepEqual(await shown(".plan h2"), ["staging", "prod"]);
      assert.match(await status(), /^Showing 2 of 6 resources\. Hidden: Findings 3, Plans 1, /);
      assert.equal((await shown(".notice.error")).length, 1);
      await search("edge");
      assert.deepEqual([await shown("th"), await shown(".severity")], [["edge"], ["high", "medium"]]);
      await search("");
      await page.click("#fold");
      await page.click(".finding code a");
      assert.deepEqual(await shown(".linked b"), ["db.main"]);
    });

    test("modules fold, and a search looks inside them", async () => {
      await open(PAGES.cascade);
      await page.click("#fold");
      await search("aws_ebs_volume");
      assert.ok((await shown()).includes(VOLUME));
      await search("");
      assert.deepEqual(await shown(), []);
      await page.click("#unfold");
      assert.ok((await shown()).includes(VOLUME));
    });

    test("the keyboard filters and searches, and tabbing doesn't scroll", async () => {
      await open(PAGES.cascade);
      await page.keyboard.press("Tab");
      await page.keyboard.press(" ");
      assert.equal((await shown()).length, 1);
      await page.keyboard.press("Escape");
      await page.evaluate(() => scrollTo(0, 900));
      for (let step = 0; step < 9; step++) await page.keyboard.press("Tab");
      assert.deepEqual(await page.evaluate(() => [document.activeElement?.id, scrollY]), ["theme", 900]);
      await page.keyboard.type("/r_cons");
      assert.deepEqual(await shown(), [CONSOLE]);
    });

    test("the theme follows the system until it is switched, and a phone doesn't scroll sideways", async () => {
      await open(PAGES.cascade);
      assert.equal(await background(), "rgb(20, 23, 28)");
      await page.click("#theme");
      assert.equal(await background(), "rgb(255, 255, 255)");
      await page.setViewport({ width: 360, height: 700 });
      const overflow = await page.$eval("html", (root) => root.scrollWidth - root.clientWidth);
      await page.setViewport({ width: 1280, height: 720 });
      assert.equal(overflow, 0);
    });

    // WebDriver BiDi can't emulate a medium.
    if (name === "Chromium") {
      test("paper is light, even from the dark theme", async () => {
        await open(PAGES.cascade);
        await page.click("#theme", { count: 2 });
        await page.emulateMediaType("print");
        const colours = [await background(), await page.$eval("h1", (one) => getComputedStyle(one).color)];
        await page.emulateMediaType();
        assert.deepEqual(colours, ["rgb(255, 255, 255)", "rgb(28, 33, 40)"]);
      });
    }

    test("the report and its links work without the script", async () => {
      await open(PAGES.scriptless);
      assert.deepEqual(await shown("#search"), []);
      await page.click('.loss a[href$="aws_ebs_volume.queues"]');
      await comesIntoView(":target a");
      assert.deepEqual(await shown(":target b"), [VOLUME]);
    });

    test("hostile values, addresses and searches stay text", async () => {
      await open(PAGES.hostile);
      assert.doesNotMatch((await shown("main"))[0], /[\u001b\u202e]/);
      for (const text of HOSTILE) {
        await search(text);
        assert.deepEqual(await shown(), [`terraform_data.a["${text}"]`]);
        assert.ok((await shown("ins"))[0].includes(text));
        assert.deepEqual(await shown("img, [onerror], [onfocus], main script"), []);
      }
    });

    test("one of 10,000 resources is found, in a group or on its own", async () => {
      await open(PAGES.large, "#/terraform_data.a-key-8765");
      await comesIntoView(".linked a");
      for (const key of ["key-4321", "key-9876"]) {
        await search(key);
        assert.equal(await status(), "Showing 1 of 10000 resources. Hidden: Update 9999.");
        await comesIntoView("mark.first");
      }
    });

    test("reasons wrap, and the header leaves most of any screen free", async () => {
      await open(PAGES.clouds);
      await onEveryScreen(async () => {
        await page.evaluate(() => scrollTo(0, 1500));
        await page.waitForFunction(() => (document.querySelector("header")?.getBoundingClientRect().bottom ?? 0) <= innerHeight * 0.3);
        assert.ok(await page.$eval("header", (one) => one.offsetHeight <= innerHeight / 3));
        assert.equal(await page.$eval("html", (root) => root.scrollWidth - root.clientWidth), 0);
        const cut = await page.$$eval(".loss, .loss *", (all) => all.filter((one) => one.scrollWidth > one.clientWidth + 1 && one.clientWidth).length);
        assert.equal(cut, 0);
        await comesIntoView("#failures a");
      });
    });

    test("a link to a member of a large group shows its edit", async () => {
      await open(PAGES.fleet);
      let key = 0;
      await onEveryScreen(async () => {
        await follow(`#/terraform_data.a-svc-${(key += 60)}`);
        await comesIntoView(".linked a");
        await comesIntoView("article:has(.linked) > .edits ins");
      });
    });

    test("a search finds a group member's own value", async () => {
      await open(PAGES.fleet, "#q=svc-342-2");
      assert.deepEqual([await shown(), await shown(".own ins")], [['terraform_data.a["svc-342"]'], ['"svc-342-2"']]);
      await comesIntoView("mark.first");
    });

    test("a search finds a destroyed object's value", async () => {
      await open(PAGES.cascade);
      await search("destroy security-group-rule/sgr-19d7");
      assert.deepEqual(await shown(), ['aws_vpc_security_group_ingress_rule.broker_peers["10.60.1.0/24"]']);
      await comesIntoView(".unchanged mark");
    });

    test("a link with a filter shows the resource and its plan's name", async () => {
      const link = `#q=aws_&only=replace,update&at=${planOf("aws-subnet-cascade")}/module.zone-b.aws_ebs_volume.queues`;
      await open(PAGES.clouds, link);
      await comesIntoView(".linked a");
      await onEveryScreen(async () => {
        await follow(`${link}&visit=${visits++}`);
        await comesIntoView(".linked a");
        await comesIntoView(".plan:has(.linked) > summary h2");
        assert.deepEqual(await shown(".linked b"), [VOLUME]);
      });
    });

    test("a failed plan reads as failed under any filter", async () => {
      await open(PAGES.failed, "#only=create");
      assert.deepEqual(await shown("#totals .error"), ["1 failed plan"]);
      assert.doesNotMatch(await status(), /Errors/);
      await comesIntoView("#failures p");
    });

    test("drift has its own link, and counts as the same resource", async () => {
      await open(PAGES.drift);
      const id = await page.$eval('.drift [id$="/drift"]', (one) => one.id);
      await page.click(`[id="${id}"] a`);
      const drifted = await shown(".drift .linked b");
      assert.equal(drifted.length, 1);
      await follow(`#${id.replace(/\/drift$/, "")}`);
      assert.deepEqual(await shown("section:not(.drift) .linked b"), drifted);
      await search(drifted[0]);
      assert.match(await status(), new RegExp(`^Showing ${new Set(await shown()).size} of `));
    });

    test("a link to what is gone says so, and one into a repeated plan leads to its original", async () => {
      for (const url of [PAGES.idle, PAGES.made]) {
        await open(url, "#/db.gone");
        assert.deepEqual(await shown("#missing"), ["The link leads to db.gone, which is not in this review."]);
        await comesIntoView("#missing");
      }
      await follow("#prod/db.main");
      assert.deepEqual([await shown("#missing"), await shown(".linked b")], [[], ["db.main"]]);
    });

    test("a filter leads to its first result, and Back to where the keyboard was", async () => {
      await open(PAGES.clouds);
      const where = () => page.evaluate(() => [document.activeElement?.outerHTML, Math.round((document.activeElement?.getBoundingClientRect().top ?? 0) / 4)]);
      await page.$$eval(".loss a", (all) => all[20].focus());
      const before = await where();
      await page.keyboard.press("Enter");
      await comesIntoView(".linked a");
      const after = await where();
      await back(1);
      assert.deepEqual(await where(), before);
      await back(-1);
      assert.deepEqual(await where(), after);
      await page.click("#totals .update");
      await comesIntoView(":is(.finding, .loss, .subject) a");
    });

    test("new access follows a search and a filter as findings do", async () => {
      await open(PAGES.clouds);
      const address = await page.$eval("#new-access .finding code", (one) => one.textContent ?? "");
      await search(address);
      assert.ok((await shown("#new-access .finding code")).includes(address));
      await search("aws_ebs_volume.queues");
      assert.deepEqual(await shown("#new-access h2"), []);
      assert.match(await status(), /Findings \d+, New access \d+/);
      await search("");
      await page.click("#totals .output");
      assert.deepEqual(await shown("#new-access h2"), []);
    });

    test("no page raised an error or made a request", () => assert.deepEqual(incidents, []));
  });
}
