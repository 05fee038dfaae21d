// Pointing at the ground, and the figures that follow.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as h from "./harness.js";

// Oblong cells on an oblong map, with two hills. One cell on each hill has a colour of its own.
const [START, GOAL] = ["12,10", "33,19"];
const NAME = '<img src=x onerror="console.error(1)">';
const grid = (value) =>
  Array.from({ length: 28 }, (_, row) => Array.from({ length: 44 }, (_, col) => value(col, row)).join(" ")).join("\n");
const hill = (col, row) => Math.exp(-(col * col + row * row) / 90);
writeFileSync(
  join(h.folder, "hills.toml"),
  `cell_size_m = [10, 13]
heights = """\n${grid((col, row) => (200 + 30 * hill(col - 11, row - 9) + 42 * hill(col - 32, row - 18)).toFixed(2))}\n"""
[surface_map]
grid = """\n${grid((col, row) => ({ [START]: "b", [GOAL]: "w" })[`${col},${row}`] ?? ".")}\n"""
classes = { b = "building", w = "water" }`,
);
writeFileSync(
  join(h.folder, "rover.toml"),
  `name = '${NAME}'\nmass_kg = 50\nspeed_mps = 1\nrolling_resistance = 0.1
[incline]\nclimb_deg = 25\n[stamina]\ncapacity_wh = 100\nidle_w = 40\n[surfaces.building]\n[surfaces.water]`,
);
const isPurple = (r, g, b) => r > g + 6 && b > g + 18;
const isBlue = (r, g, b) => b > r + 50 && g > r + 20;
const plan = ([from, to], flags = "") =>
  `hillwise plan hills.toml --robot rover.toml --from ${from} --to ${to} ${flags}`;

const browser = await h.launch();
const url = await h.serve("hills.toml", "--robot", "rover.toml");
const withTrip = `${url}#from=${START}&to=${GOAL}`;

async function click(page, tool, colour) {
  await h.choose(page, "tool", tool);
  const { x, y } = h.centre(await h.pixels(page, "ground", colour));
  await page.mouse.click(x, y);
  await h.settled(page);
}

test("a click takes the cell that is drawn there, from any side, and the figures are the CLI's", async (t) => {
  const page = await h.open(t, browser, url);
  const open = { x: 950, y: 200 };
  const views = [
    async () => {},
    () => h.drag(page, open, { x: -330, y: 30 }),
    async () => {
      await page.fill("#exaggeration", "4");
      await h.drag(page, open, { x: -400, y: 40 });
      await h.drag(page, open, { x: -40, y: 25 }, { button: "right" });
      await page.mouse.wheel(0, 100);
    },
    () => h.choose(page, "view", "top"),
  ];
  const places = new Set();
  for (const look of views) {
    await page.click("#swap");
    await look();
    await click(page, "start", isPurple);
    await click(page, "goal", isBlue);
    assert.deepEqual(await h.ends(page), [START, GOAL]);
    assert.equal((await h.assertAgrees(page, plan([START, GOAL]))).outcome, "reached");
    places.add(JSON.stringify(await h.middle(page, "#pins .goal")));
  }
  assert.equal(places.size, views.length);
});

test("hovering shows the cell, and links the route to its profiles", async (t) => {
  const page = await h.open(t, browser, withTrip);
  const { x, y } = h.centre(await h.pixels(page, "ground", isBlue));
  await page.mouse.move(x, y + 1);
  const { at } = JSON.parse(h.shell(`hillwise info hills.toml --at ${GOAL} --json`));
  await page.locator("#readout", { hasText: GOAL }).waitFor();
  assert.match(await page.textContent("#readout"), new RegExp(`${at.z.toFixed(2)} m.*\\d°.*water`));
  const shown = await h.figures(page);
  assert.equal(await page.textContent("#stamina-reading"), `${shown["Stamina left"]} at ${shown.Distance}`);

  await page.hover("#result");
  await h.settled(page);
  const before = await page.locator("#marks").screenshot();
  await page.hover("#height-profile");
  await h.settled(page);
  assert.match(await page.textContent("#stamina-reading"), /Wh at \d+ m/);
  assert.notDeepEqual(await page.locator("#marks").screenshot(), before);
});

test("the route follows a drag before the button is let go, and stale requests are cancelled", async (t) => {
  const page = await h.open(t, browser, withTrip);
  const grip = await h.middle(page, "#pins .goal");
  await page.mouse.move(grip.x, grip.y);
  await page.mouse.down();
  await page.mouse.move(grip.x - 70, grip.y + 50, { steps: 4 });
  await h.settled(page);
  assert.notEqual((await h.ends(page))[1], GOAL);
  await h.assertAgrees(page, plan(await h.ends(page)));

  await page.route("**/plan", () => {}, { times: 1 });
  const [held, cancelled] = [page.waitForRequest("**/plan"), page.waitForEvent("requestfailed")];
  await page.mouse.move(grip.x - 120, grip.y + 50);
  await held;
  await page.mouse.move(grip.x - 170, grip.y + 50);
  assert.equal(await cancelled, await held);
  await page.mouse.up();
  await h.settled(page);
  await h.assertAgrees(page, plan(await h.ends(page)));
});

test("the keyboard alone sets, moves and removes the calls of a trip", async (t) => {
  const page = await h.open(t, browser, url);
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    await h.settled(page);
  };
  await page.focus("#surface");
  await press("t", "ArrowLeft", "Enter", "Shift+ArrowRight", "ArrowUp", "Enter", "Shift+ArrowUp", "Shift+Enter");
  const [col, row] = (await h.ends(page))[0].split(",").map(Number);
  await h.assertAgrees(page, plan([`${col},${row}`, `${col + 10},${row - 1}`], `--via ${col + 10},${row - 11}`));
  await press("Tab", "Shift+ArrowLeft", "Tab", "Tab", "Delete");
  await h.assertAgrees(page, plan([`${col - 10},${row}`, `${col + 10},${row - 1}`]));
});

test("the sliders cause each proved failure, and its remedy mends it", async (t) => {
  const page = await h.open(t, browser, withTrip);
  const failures = [
    ["#limit-capacity", "4", "--set stamina.capacity_wh=4", "exhausted"],
    [
      "#limit-climb",
      "2",
      "--set incline.climb_deg=2 --set incline.descent_deg=25 --set incline.side_deg=25",
      "blocked",
    ],
  ];
  for (const [slider, value, flags, outcome] of failures) {
    await page.fill(slider, value);
    await h.settled(page);
    const { needs, ...report } = await h.assertAgrees(page, plan([START, GOAL], flags));
    assert.equal(report.outcome, outcome);
    assert.ok((await h.pixels(page, "marks", (r, g, b) => r === 0xb3 && g === 0x1b && b === 0x1b)).length > 100);
    await page.locator("#remedies button", { hasText: String(needs.capacity_wh ?? needs.extra_incline_deg) }).click();
    await h.settled(page);
    assert.equal(await page.textContent("#outcome"), "reached");
    await page.click("#reset");
  }
});

test("a verdict shows before its remedies have come", async (t) => {
  const page = await h.open(t, browser, withTrip);
  await page.route("**/plan", (route) => route.request().postDataJSON().remedies || route.continue());
  const asked = page.waitForRequest((request) => request.postDataJSON()?.remedies);

  await page.fill("#limit-capacity", "4");
  await page.locator("#outcome", { hasText: "exhausted" }).waitFor();
  assert.equal(await page.locator("#remedies button").count(), 0);
  await asked;
});

test("a search that runs out of time is undecided, and a trip that cannot be asked says why", async (t) => {
  const page = await h.open(t, browser, withTrip, { expected: /status of 400/ });
  await page.route("**/plan", (route) => {
    const { scene, trip } = route.request().postDataJSON();
    route.continue({ postData: { scene, trip: { ...trip, time_limit_s: 1e-9 } } });
  });
  await page.selectOption("#algorithm", "bellman-ford");
  await h.settled(page);
  assert.equal(await page.textContent("#outcome"), "undecided");
  await page.fill("[name=to]", "90,3");
  await page.keyboard.press("Enter");
  await h.settled(page);
  assert.match(await page.textContent("#reason"), /goal at 90,3 is off the map/);
});

test("the exported files and command give the same result, edits and all", async (t) => {
  const page = await h.open(t, browser, withTrip);
  const plain = await h.figures(page);
  const [start, goal] = [await h.middle(page, "#pins .start"), await h.middle(page, "#pins .goal")];
  await page.fill("#limit-start", "6");
  await page.fill("#limit-extra", "3");
  for (const [tool, share] of Object.entries({ charger: 0.2, obstacle: 0.5, pickup: 0.8 })) {
    await h.choose(page, "tool", tool);
    if (tool === "obstacle") await page.fill("#obstacle-amount", "35");
    await page.mouse.click(start.x + (goal.x - start.x) * share, start.y + (goal.y - start.y) * share + 24);
    await page.waitForURL(new RegExp(tool));
  }
  await h.settled(page);
  const edited = await h.figures(page);
  assert.ok(edited.Stops && edited.Distance !== plain.Distance, JSON.stringify(edited));

  await page.click("#open-export");
  const saved = {};
  for (const title of ["JSON", "CSV", "Picture", "Robot", "Terrain"]) {
    const coming = page.waitForEvent("download");
    await page.locator("#export").getByRole("button", { name: title, exact: true }).click();
    const download = await coming;
    saved[title] = join(h.folder, download.suggestedFilename());
    await download.saveAs(saved[title]);
  }
  const report = await h.assertAgrees(page, await page.inputValue("#command"));
  assert.deepEqual(JSON.parse(readFileSync(saved.JSON, "utf8")), report);
  assert.equal(readFileSync(saved.CSV, "utf8").trim().split("\n").length, report.path.length + 1);
  assert.equal(readFileSync(saved.Picture, "latin1").slice(1, 4), "PNG");
  await h.assertAgrees(page, `hillwise plan '${saved.Terrain}' --robot '${saved.Robot}' --from ${START} --to ${GOAL}`);
  await page.getByRole("button", { name: "GPX" }).click({ force: true });
  assert.match(await page.textContent("#export-status"), /projection/);
});

test("rivals get a row each, a name stays text, and the URL keeps it all", async (t) => {
  const page = await h.open(t, browser, withTrip);
  for (const rival of ["algorithm:bfs", "robot:none"]) await page.selectOption("#rival", rival);
  await page.fill("#limit-capacity", "80");
  await h.choose(page, "base", "slope");
  await h.drag(page, { x: 950, y: 200 }, { x: -90, y: 20 });
  const seen = async () => ({
    rows: await page.$$eval("#table tbody tr", (rows) =>
      rows.map((row) => [...row.cells].slice(0, -1).map((cell) => cell.textContent)),
    ),
    pin: Object.values(await h.middle(page, "#pins .goal")).map(Math.round),
    legend: await page.textContent("#legend"),
  });
  const before = await seen();
  assert.deepEqual(before.rows[1].slice(0, 3), [NAME, "bfs", "reached"]);
  assert.match(h.shell(plan([START, GOAL], "--algorithm bfs")), new RegExp(`energy +${before.rows[1][5]}`));
  assert.equal(before.rows.length, 3);
  await page.waitForTimeout(500);
  await page.reload();
  await h.settled(page);
  assert.deepEqual(await seen(), before);
  assert.equal(await page.locator("#app img").count(), 1);
});

test("the map keeps its size while rivals are planned, and a list is browsed by arrows", async (t) => {
  const page = await h.open(t, browser, withTrip);
  await page.focus("#rival");
  for (const key of ["ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key, { delay: 20 });
  await h.settled(page);
  assert.deepEqual(await page.locator("#table tbody th").allTextContents(), [NAME, "husky"]);
  const size = await page.locator("#stage").boundingBox();
  await page.route("**/plan", (route) => route.request().postDataJSON().scene.robot === "husky" || route.continue());
  await page.click("#swap");
  await page.waitForFunction(() => document.querySelectorAll("#table tbody tr").length === 1);
  assert.deepEqual(await page.locator("#stage").boundingBox(), size);
});

test("a battery dragged down and up again keeps its charge", async (t) => {
  const page = await h.open(t, browser, `${withTrip}&set={"stamina.start_wh":60}`);
  const { x, y, width } = await page.locator("#limit-capacity").boundingBox();
  await page.mouse.move(x + width / 3, y + 10);
  await page.mouse.down();
  for (const share of [0.1, 0.9]) await page.mouse.move(x + width * share, y + 10);
  await page.mouse.up();
  assert.ok(Number(await page.inputValue("#limit-capacity")) > 200);
  assert.equal(await page.inputValue("#limit-start"), "60");
});

test("a damaged link loses only what is damaged", async (t) => {
  const page = await h.open(t, browser, `${withTrip}&via=[7]&show=film&camera=[1,2`);
  assert.match(await page.textContent("#toast"), /Waypoints, Tab, Camera/);
  assert.equal(await page.textContent("#outcome"), "reached");
});

test("an option with no control of its own reaches the plan", async (t) => {
  const page = await h.open(t, browser, withTrip);
  await page.click("#more-options summary");
  await page.fill("#option-or_to", "14,12");
  await page.press("#option-or_to", "Tab");
  await h.settled(page);
  assert.ok((await h.assertAgrees(page, plan([START, GOAL], "--or-to 14,12"))).distance_m < 50);
});

test("a drag with a pose tool sets a place and a heading, and a click frees the heading", async (t) => {
  const page = await h.open(t, browser, url);
  await h.choose(page, "view", "top");
  const [start, goal] = [await h.pixels(page, "ground", isPurple), await h.pixels(page, "ground", isBlue)].map(
    h.centre,
  );
  await h.choose(page, "tool", "start-pose");
  await h.drag(page, start, { x: -120, y: 0 });
  await h.choose(page, "tool", "goal-pose");
  await h.drag(page, goal, { x: 0, y: 120 });
  const options = (address) => JSON.parse(new URLSearchParams(address.hash.slice(1)).get("options")) ?? {};
  assert.deepEqual(await h.ends(page), [START, GOAL]);
  await h.assertAgrees(page, plan([START, GOAL], "--from-heading 270 --to-heading 180"));
  await page.waitForURL((address) => options(address).to_heading_deg === 180);
  await page.mouse.click(goal.x + 1, goal.y + 1);
  await page.waitForURL((address) => !("to_heading_deg" in options(address)));
  assert.deepEqual(options(new URL(page.url())), { from_heading_deg: 270 });
});

test("a mission's work is edited, stays with its waypoint, and is shown on a time axis", async (t) => {
  writeFileSync(
    join(h.folder, "sites.csv"),
    `name,col,row,dwell_s\n"${NAME.replaceAll('"', '""')}",20,5,600\n,28,24,\n`,
  );
  const served = await h.serve("hills.toml", "--robot", "rover.toml", "--mission", "sites.csv");
  const page = await h.open(t, browser, `${served}#from=${START}&to=${GOAL}`);
  const enter = async (label, text) => {
    await page.getByLabel(label).fill(text);
    await page.getByLabel(label).press("Tab");
    await h.settled(page);
  };
  await enter("Power at every waypoint", "30");
  await enter("Dwell at waypoint 2", "300");
  await enter("Name of waypoint 2", "ford");
  await page.click("#swap");
  await page.locator("#pins .via").first().press("ArrowUp");
  await h.settled(page);
  assert.equal((await h.figures(page)).Work, "17.5 Wh");

  await page.click("#open-export");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save-mission")]);
  await download.saveAs(join(h.folder, "mission.toml"));
  await h.assertAgrees(page, await page.inputValue("#command"));
  const report = await h.assertAgrees(page, "hillwise plan hills.toml --robot rover.toml --mission mission.toml");
  await page.keyboard.press("Escape");
  const axis = await page.locator("#entries").boundingBox();
  assert.deepEqual(await page.locator("#entries button").allTextContents(), ["", "ford", NAME, ""]);
  for (const at of [1, 2]) {
    const [{ x, width }, entry] = [await page.locator("#entries button").nth(at).boundingBox(), report.schedule[at]];
    const [start_s, end_s] = [x, x + width].map((edge) => ((edge - axis.x) / axis.width) * report.time_s);
    assert.ok(Math.abs(start_s - entry.start_s) + Math.abs(end_s - entry.end_s) < 5);
  }
  await page.locator("#entries button").nth(1).click();
  await page.locator("#schedule-reading", { hasText: "Work at ford" }).waitFor();

  await enter("Dwell at waypoint 1", "4000");
  assert.equal(await page.textContent("#outcome"), "exhausted");
  await page.locator("#remedies button", { hasText: "charger" }).click();
  await h.settled(page);
  assert.equal(await page.textContent("#outcome"), "reached");
  assert.equal(await page.locator("#entries [aria-label^=Charge]").count(), 1);
});
