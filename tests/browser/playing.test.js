// The samples, as `hillwise view` alone serves them: their layers, and all that can be played.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as h from "./harness.js";

const browser = await h.launch();
const url = await h.serve();
h.shell("hillwise init");
const isRobot = (r, g, b) => r > 215 && g > 150 && g < 215 && b < 70;
const seconds = async (page) => {
  const [now] = (await page.textContent("#clock")).split(" / ");
  return now.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
};
async function scrub(page, share) {
  await page.fill("#scrubber", String(share));
  await h.settled(page);
}

test("it opens on the sample trip, and each layer changes the ground", async (t) => {
  const page = await h.open(t, browser, url);
  await h.assertAgrees(page, "hillwise plan terrain/jacksboro.toml --robot husky --from base --to summit");
  await page.selectOption("#robot", "spot");
  for (let times = 0; times < 2; times++) {
    await page.click("#zoom-in");
    await h.settled(page);
  }
  const clip = { ...(await h.middle(page, "#stage")), width: 250, height: 150 };
  const looks = new Set([(await page.screenshot({ clip })).toString("base64")]);
  const layers = ["[name=steep]", "[name=edges]", "[name=contours]", "[value=slope]", "[value=surfaces]"];
  for (const [index, layer] of [...layers, "[value=one-way]", "[name=reach][value=return]"].entries()) {
    await page.click(layer);
    await h.settled(page);
    looks.add((await page.screenshot({ clip })).toString("base64"));
    assert.equal(looks.size, index + 2, layer);
  }
  const reach = h.shell("hillwise reach terrain/jacksboro.toml --robot spot --from base --return");
  assert.ok((await page.textContent("#legend")).includes(/[\d.]+ km²/.exec(reach)[0]));
});

test("choosing a sample with a dead end traps the simple path", async (t) => {
  const page = await h.open(t, browser, `${url}#map=maze`);
  assert.ok(await page.isChecked("[name=view][value=top]"));
  await h.assertAgrees(page, "hillwise plan terrain/maze.txt");
  await Promise.all([page.waitForEvent("load"), page.selectOption("#map", "horseshoe")]);
  await h.settled(page);
  assert.equal(await page.textContent("#outcome"), "trapped");
});

test("a trip plays by the clock, whatever the number of frames", async (t) => {
  // The page's frames and its clock are put in the test's hands.
  const page = await h.open(t, browser, `${url}#map=relay`);
  const playFor = (times_ms) =>
    page.evaluate((times_ms) => {
      const [frame, now, waiting] = [window.requestAnimationFrame, performance.now, []];
      let time_ms = 0;
      window.requestAnimationFrame = (draw) => waiting.push(draw);
      performance.now = () => time_ms;
      document.querySelector("#play").click();
      for (time_ms of times_ms) for (const draw of waiting.splice(0)) draw(time_ms);
      document.querySelector("#play").click();
      for (const draw of waiting.splice(0)) draw(time_ms);
      [window.requestAnimationFrame, performance.now] = [frame, now];
    }, times_ms);
  await page.selectOption("#speed", "100");
  await h.settled(page);
  await playFor([3000]);
  assert.equal(await seconds(page), 300);
  await playFor(Array.from({ length: 40 }, (_, frame) => 75 * (frame + 1)));
  assert.equal(await seconds(page), 600);
});

test("the robot moves, its gauge falls, the camera follows it, and it stops at the end", async (t) => {
  const page = await h.open(t, browser, `${url}#map=switchbacks&rivals=[]&steep=false`);
  await scrub(page, 0.2);
  const [early, full] = [h.centre(await h.pixels(page, "marks", isRobot)), await page.textContent("#stamina")];
  await scrub(page, 0.8);
  const late = h.centre(await h.pixels(page, "marks", isRobot));
  assert.ok(Math.hypot(late.x - early.x, late.y - early.y) > 50);
  assert.ok(Number.parseFloat(await page.textContent("#stamina")) < Number.parseFloat(full));
  await page.check("[name=follow]");
  await h.settled(page);
  const [robot, middle] = [h.centre(await h.pixels(page, "marks", isRobot)), await h.middle(page, "#stage")];
  assert.ok(Math.hypot(robot.x - middle.x, robot.y - middle.y) < 25);

  await page.getByRole("button", { name: "Play" }).click();
  await page.getByRole("button", { name: "Pause" }).waitFor();
  await page.getByRole("button", { name: "Play" }).waitFor();
  assert.equal(await page.textContent("#stamina"), (await h.figures(page))["Stamina left"]);
});

test("a search spreads", async (t) => {
  const page = await h.open(t, browser, `${url}#map=maze&show=search&algorithm=dijkstra`);
  const report = JSON.parse(h.shell("hillwise plan terrain/maze.txt --algorithm dijkstra --json"));
  assert.equal((await h.figures(page)).Expanded, report.expanded.toLocaleString("en-US"));
  const areas = [];
  for (const share of [0, 0.3, 0.9]) {
    await scrub(page, share);
    areas.push((await h.pixels(page, "ground", (r, g, b) => Math.max(g, b) > r + 45)).length);
  }
  assert.ok(areas[0] === 0 && areas[1] > 0 && areas[2] > 2 * areas[1], String(areas));
});

test("a drive replans, and uncovers the ground as it goes", async (t) => {
  const page = await h.open(t, browser, `${url}#map=crossing&sense=60`);
  const flags = "--believe terrain/crossing_old.toml --robot husky --from farm --to mill --sense 60";
  const driven = await h.assertAgrees(page, `hillwise drive terrain/crossing.toml ${flags}`);
  assert.ok(driven.replans > 0);
  assert.equal((await h.figures(page)).Replans, String(driven.replans));
  const seen = async () => (await h.pixels(page, "ground", (r, g, b) => r > b + 15 && g > b + 15)).length;
  const atFirst = await seen();
  await scrub(page, 1);
  assert.ok((await seen()) > 2 * atFirst);
});

test("a fleet is its scenario's, or a seeded one", async (t) => {
  const page = await h.open(t, browser, `${url}#map=causeway`);
  const fleet = JSON.parse(
    h.shell("hillwise fleet terrain/causeway.toml --scenario configs/fleets/causeway.toml --json"),
  );
  const names = () => page.locator("#table tbody th").allTextContents();
  assert.deepEqual(
    await names(),
    fleet.robots.map(({ name }) => name),
  );
  await scrub(page, 1);
  assert.equal(await seconds(page), Math.round(fleet.makespan_s));

  const seeded = await h.open(t, browser, `${url}#map=marsh&show=fleet&fleet=5`);
  assert.equal(await seeded.textContent("#outcome"), "reached");
  assert.equal(await seeded.locator("#table tbody tr").count(), 5);
});

test("a courier run has the CLI's score, and follows one order", async (t) => {
  const page = await h.open(t, browser, `${url}#map=city`);
  const day = JSON.parse(h.shell("hillwise courier terrain/city.txt --json"));
  assert.equal((await h.figures(page)).Score, day.score.toLocaleString("en-US"));
  await page.locator("#table button", { hasText: /^3$/ }).click();
  await h.settled(page);
  assert.match(await page.textContent("#reason"), /takes order 3 after .* for a tip of/);
  await scrub(page, 1);
  assert.equal((await page.textContent("#clock")).split(" / ")[0], await page.textContent("#table td:nth-child(6)"));
});
