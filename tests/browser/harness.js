// Runs the real program and a real browser. HILLWISE names the program, and CHROMIUM and FIREFOX the browsers.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { chromium, firefox } from "playwright-core";
import { PNG } from "pngjs";

const program = resolve(process.env.HILLWISE ?? new URL("../../target/debug/hillwise", import.meta.url).pathname);
/** The hash of `body {}`, a style that Playwright adds for a screenshot in Firefox, and that the page's policy refuses. */
const SCREENSHOT_STYLE = "sha256-YjaKGiklmzC6wjXA513HAMmzus8VE61XCOT+SmwNZWA=";
const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

export const folder = mkdtempSync(join(tmpdir(), "hillwise-"));
after(() => rmSync(folder, { recursive: true }));

export async function launch(...flags) {
  const executablePath = process.env.CHROMIUM ?? onPath("chromium");
  assert.ok(executablePath, "there is no chromium on PATH: install it, or set CHROMIUM");
  const browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", ...flags] });
  after(() => browser.close());
  return browser;
}

/**
 * Firefox has WebGL only in a window, so it needs a display: `.ci/browser` gives it one. From 1.65, Playwright sends a
 * command that Debian's Firefox lacks.
 */
export async function launchFirefox() {
  const executablePath = process.env.FIREFOX ?? onPath("firefox-esr") ?? onPath("firefox");
  assert.ok(executablePath, "there is no firefox on PATH: install it, or set FIREFOX");
  const firefoxUserPrefs = { "webgl.force-enabled": true, "ui.prefersReducedMotion": 1 };
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath, headless: false, firefoxUserPrefs });
  after(() => browser.close());
  return browser;
}

/** Runs a line as a shell would, in the tests' folder. */
export function shell(line) {
  const env = { ...process.env, PATH: dirname(program) + delimiter + process.env.PATH };
  const { stdout, stderr, status } = spawnSync("sh", ["-c", line], { cwd: folder, env, encoding: "utf8" });
  assert.ok([0, 1].includes(status), `${line}: ${stderr}`);
  return stdout;
}

/** Those that are open. They close before a server ends, or a late request of their page would be refused. */
const contexts = new Set();

export async function serve(...flags) {
  const stdio = ["ignore", "pipe", "inherit"];
  const server = spawn(program, ["view", "--no-open", "--port", "0", ...flags], { cwd: folder, stdio });
  after(async () => {
    await Promise.all([...contexts].map((context) => context.close()));
    server.kill();
  });

  const ended = once(server, "exit").then(() => ["the server ended"]);
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  assert.match(line, /^http:/);
  return line;
}

/** Opens a page for one test, which fails if the console shows an error or a request leaves the server. */
export async function open(t, browser, url, { expected = /$^/, before, viewport = { width: 1200, height: 780 } } = {}) {
  // Firefox has this from its preferences.
  const reducedMotion = browser.browserType() === chromium ? "reduce" : null;
  const context = await browser.newContext({ viewport, reducedMotion });
  contexts.add(context.on("close", () => contexts.delete(context)));
  const page = await context.newPage();

  const errors = [];
  page.setDefaultTimeout(90_000);
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on("request", (request) => request.url().includes(new URL(url).origin) || errors.push(request.url()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(
      errors.filter((error) => !expected.test(error) && !error.includes(SCREENSHOT_STYLE)),
      [],
    );
  });
  await before?.(page);
  await page.goto(url);
  await settled(page);
  return page;
}

/** Waits until every answer has come and been drawn. */
export async function settled(page) {
  await page.evaluate(async () => {
    const isBusy = () => document.querySelector("#app[aria-busy=true]:not([hidden])");
    for (let calm = 0; calm < 3; calm = isBusy() ? 0 : calm + 1) await new Promise(requestAnimationFrame);
  });
}

export const figures = (page) =>
  page.$$eval("#figures div", (all) =>
    Object.fromEntries(all.map((one) => [...one.children].map((it) => it.textContent))),
  );

export const ends = async (page) => [await page.inputValue("[name=from]"), await page.inputValue("[name=to]")];

export async function choose(page, name, value) {
  await page.check(`[name=${name}][value="${value}"]`);
  await settled(page);
}

export async function drag(page, from, by, options) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down(options);
  await page.mouse.move(from.x + by.x, from.y + by.y, { steps: 3 });
  await page.mouse.up(options);
  await settled(page);
}

export async function middle(page, selector) {
  const { x, y, width, height } = await page.locator(selector).boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** The pixels of one canvas whose colour passes a test, as the user sees them. */
export async function pixels(page, canvas, passes) {
  const show = (id) => {
    for (const part of document.querySelectorAll("#stage > *")) part.style.opacity = !id || part.id === id ? "" : "0";
  };
  const clip = await page.locator("#stage").boundingBox();
  await page.evaluate(show, canvas);
  const { data, width } = PNG.sync.read(await page.screenshot({ clip }));
  await page.evaluate(show, "");
  const found = [];
  for (let at = 0; at < data.length / 4; at++) {
    if (!passes(data[4 * at], data[4 * at + 1], data[4 * at + 2])) continue;
    found.push({ x: clip.x + (at % width) + 0.5, y: clip.y + Math.floor(at / width) + 0.5 });
  }
  return found;
}

export function centre(found) {
  assert.ok(found.length > 0, "nothing of that colour is drawn");
  const median = (axis) => found.map((pixel) => pixel[axis]).sort((a, b) => a - b)[found.length >> 1];
  return { x: median("x"), y: median("y") };
}

/** Checks the figures on the page against those that `hillwise plan` prints. */
export async function assertAgrees(page, line) {
  const [report, summary] = [JSON.parse(shell(`${line} --json`).replace(/^[^{]*/, "")), shell(line)];
  assert.equal(await page.textContent("#outcome"), report.outcome);
  assert.equal(await page.textContent("#reason"), report.reason);
  const shown = await figures(page);
  for (const name of report.energy_wh === null ? ["Distance", "Time"] : ["Distance", "Time", "Energy"]) {
    assert.match(summary, new RegExp(`(${name}|drivable) +${shown[name]}`, "i"));
  }
  return report;
}
