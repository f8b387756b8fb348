// @ts-check
import { execFileSync } from "node:child_process";
import puppeteer from "puppeteer-core";

/** @type {(words: string[]) => string} */
export const review = (words) =>
  execFileSync(process.env.TFJSON ?? "target/debug/tfjson", ["review", "--format", "html", ...words], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });

/** Starts a stock browser whose system theme is dark. @type {(name: string) => Promise<import("puppeteer-core").Browser>} */
export function launch(name) {
  const defaultViewport = { width: 1280, height: 720 };
  if (name === "Firefox") {
    const executablePath = process.env.FIREFOX ?? "/usr/bin/firefox-esr";
    const extraPrefsFirefox = { "layout.css.prefers-color-scheme.content-override": 0 };
    return puppeteer.launch({ browser: "firefox", executablePath, defaultViewport, extraPrefsFirefox });
  }
  // Chromium's sandbox doesn't start for root or in most containers.
  const args = ["--no-sandbox", "--disable-gpu", "--disable-quic", "--blink-settings=preferredColorScheme=0"];
  return puppeteer.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", defaultViewport, args, pipe: true });
}
