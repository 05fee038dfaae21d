// One scene, which every tab, link and export reads. These run in Firefox as well as in Chromium.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as h from "./harness.js";

h.shell("hillwise init");
const inFolder = (name) => join(h.folder, name);
const husky = readFileSync(inFolder("configs/robots/husky.toml"), "utf8");
writeFileSync(inFolder("mine.toml"), husky.replace(/^mass_kg = .*/m, "mass_kg = 99"));
// The street on the right is cut off, and so is the only order.
writeFileSync(inFolder("town.txt"), "3 20 5\n.#.\n.#.\n.#.\n1 1\n1\n1 1 3 3\n");
// Every exported command must still give what is shown.
const sample = inFolder("terrain/marsh.toml");
writeFileSync(sample, readFileSync(sample, "utf8").replace("cell_size_m = 20", "cell_size_m = 40"));
const [url, town] = [await h.serve("--robot", "husky", "--robot", "mine.toml"), await h.serve("town.txt")];

const placed = await h.serve("terrain/marsh.toml", "--crs", "EPSG:32616", "--origin", "600000,4000000");

const outcome = (page) => page.textContent("#outcome");
const rowsOf = (page, table) =>
  page.$$eval(`${table} tr`, (rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));
/** The link follows the state after a delay, on the page's own timer. */
const hashOf = (page) =>
  page.evaluate(() => new Promise((done) => setTimeout(() => done(location.hash.slice(1)), 300)));
/** A key of the state, as the link has it. */
const linked = async (page, key) => JSON.parse(new URLSearchParams(await hashOf(page)).get(key) ?? "[]");
/** Where a pin's foot is. */
const foot = async (page, pin) => {
  const { x, y } = await h.middle(page, `#pins .${pin}`);
  return { x, y: y + 23 };
};
/** The pixel of each cell on a map that is seen from above, from those of the trip's ends, which share a row. */
async function pixelsOf(page, from, to) {
  const [start, goal] = [await foot(page, "start"), await foot(page, "goal")];
  const size = (goal.x - start.x) / (to[0] - from[0]);
  return (col, row) => ({ x: start.x + (col - from[0]) * size, y: start.y + (row - from[1]) * size });
}
async function use(page, tool, { x, y }) {
  if (tool) await h.choose(page, "tool", tool);
  // A click may first ask what is there.
  await page.evaluate(() => {
    if (window.asked) return;
    const { json } = Response.prototype;
    const { fetch } = window;
    const noted = (promise) => {
      window.asked.push(promise.catch(() => {}));
      return promise;
    };
    window.asked = [];
    window.fetch = (...all) => noted(fetch(...all));
    Response.prototype.json = function () {
      return noted(json.call(this));
    };
  });
  await page.mouse.click(x, y);
  await page.evaluate(async () => {
    while (window.asked.length > 0) {
      await Promise.all(window.asked.splice(0));
      await new Promise(requestAnimationFrame);
    }
  });
  await h.settled(page);
}
async function press(page, selector) {
  await page.click(selector);
  await h.settled(page);
}
async function type(page, selector, text) {
  await page.click(selector);
  await page.keyboard.press("Control+a");
  await page.keyboard.type(text);
  await page.keyboard.press("Tab");
  await h.settled(page);
}
/** The dialog's command, with what it prints as JSON, and its link. */
async function exported(page) {
  await press(page, "#open-export");
  const [command, link] = [await page.inputValue("#command"), await page.inputValue("#link")];
  await press(page, "#export .icon");
  return { command, link, printed: JSON.parse(h.shell(`${command} --json`).replace(/^[^{]*/, "")) };
}
const isReplan = (r, g, b) => Math.hypot(r - 0x7a, g - 0x1f, b - 0xa2) < 12;

for (const [name, browser] of Object.entries({ Chromium: await h.launch(), Firefox: await h.launchFirefox() })) {
  const it = (title, address, run, options) =>
    test(`${name}: ${title}`, async (t) => run(await h.open(t, browser, address, options), t));
  const marsh = `${url}#map=marsh&view=top`;

  it(
    "a tab says what it does not use, and leaves it in the scene",
    `${marsh}&return=true&via=["5,2"]`,
    async (page) => {
      const round = await h.figures(page);
      await h.choose(page, "show", "fleet");
      assert.ok(await page.isDisabled("[name=return]"));
      assert.ok(await page.isHidden("#pins .via"));
      assert.match(await page.textContent("#unused"), /This tab does not use “And back”, “Waypoints”/);
      await h.choose(page, "show", "trip");
      assert.deepEqual(await h.figures(page), round);
      assert.equal(await page.textContent("#unused"), "");
    },
  );

  it("edits are undone and redone in order, and a drag moves one in a single step", marsh, async (page) => {
    const at = await pixelsOf(page, [2, 7], [21, 7]);
    const edits = async () => (await linked(page, "edits")).map((edit) => `${edit.kind} ${edit.at}`);
    await use(page, "charger", at(4, 2));
    await use(page, "", at(8, 2));
    await use(page, "obstacle", at(14, 2));
    await use(page, "erase", at(4, 2));
    const all = ["charger 4,2", "charger 8,2", "obstacle 14,2"];
    assert.deepEqual(await edits(), all.slice(1));
    await press(page, "#undo");
    assert.deepEqual(await edits(), all);
    await press(page, "#redo");
    assert.deepEqual(await edits(), all.slice(1));

    for (const col of [8, 14]) await h.drag(page, at(col, 2), { x: at(3, 0).x - at(0, 0).x, y: 0 });
    assert.deepEqual(await edits(), ["charger 11,2", "obstacle 17,2"]);
    assert.deepEqual(await linked(page, "camera"), []);
    await page.keyboard.press("Control+z");
    assert.deepEqual(await edits(), ["charger 11,2", "obstacle 14,2"]);
  });

  it("a map's own charger moves too", `${url}#map=relay&view=top`, async (page) => {
    const [charger] = (await h.pixels(page, "marks", (r, g, b) => r === 0 && g === 0x72 && b === 0xb2)).slice(40);
    await h.drag(page, charger, { x: 0, y: 40 });
    const [gone, moved] = await linked(page, "edits");
    assert.deepEqual([gone.kind, moved.kind], ["none", "charger"]);
    assert.notEqual(moved.at, gone.at);
    assert.notEqual(await outcome(page), "cannot plan");
  });

  it(
    "each tab exports a command and a link for what it shows",
    `${marsh}&seed=2&fleet=3&versus=dijkstra&sense=30&options={"weight":2}`,
    async (page) => {
      const shown = {
        search: ({ attempts }) => ["Expanded", attempts.map((run) => run.expanded.toLocaleString("en-US")).join(" | ")],
        drive: ({ replans }) => ["Replans", String(replans)],
        fleet: ({ robots }) => ["Robots", String(robots.length)],
      };
      for (const [tab, figureOf] of Object.entries(shown)) {
        await h.choose(page, "show", tab);
        const { link, printed } = await exported(page);
        const [figure, value] = figureOf(printed);
        assert.equal((await h.figures(page))[figure], value);
        if (tab !== "search") assert.equal(await page.textContent("#reason"), printed.reason);
        assert.match(link, new RegExp(`show=${tab}`));
        assert.ok(await page.isChecked(`[name=show][value=${tab}]`));
      }
    },
  );

  it(
    "a start that is typed as the readout prints it leaves the next click for the goal",
    `${placed}#from=&to=&view=top`,
    async (page) => {
      const { x, y } = await h.middle(page, "#surface");
      await page.mouse.move(x, y);
      await page.waitForFunction(() => document.querySelector("#readout dd"));
      const [cell, position] = await page.locator("#readout dd").allTextContents();
      await type(page, "[name=from]", position.replace("lonlat:", "").replace(",", ", "));
      assert.match(await page.textContent("#reason"), /set the goal/);
      await use(page, "", { x: x + 80, y });
      assert.match(position, /^lonlat:/);
      assert.equal((await h.ends(page))[0], position);
      const { start } = (await exported(page)).printed;
      assert.equal(`${start.col},${start.row}`, cell);
    },
  );

  it(
    "a reach with return is of what is to spare, and each surface has its limits",
    `${marsh}&reach=return&extraIncline=1`,
    async (page) => {
      assert.match(await page.textContent("#legend"), /Out and back.*to spare/);
      const limits = Object.fromEntries((await rowsOf(page, "#surface-rows")).map(([name, ...rest]) => [name, rest]));
      assert.deepEqual(limits.water, ["impassable"]);
      assert.equal(limits.mud[0], `${Number(/\[surfaces\.mud\][^[]*?climb_deg = ([\d.]+)/.exec(husky)[1]) + 1}°`);
    },
  );

  it("a robot that turns back is said to", `${url}#map=detour&show=drive&turnBack=true`, async (page) => {
    await page.evaluate(() => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      window.labels = [];
      CanvasRenderingContext2D.prototype.fillText = function (...all) {
        window.labels.push(all[0]);
        fillText.apply(this, all);
      };
    });
    await page.fill("#scrubber", "1");
    await h.settled(page);
    assert.equal(await outcome(page), "turned back");
    const labels = await page.evaluate(() => window.labels);
    assert.ok(labels.includes("Turned back") && !labels.includes("Out of stamina"), String(labels));
  });

  it("a courier who delivers nothing fails, and two clicks add an order", town, async (page) => {
    assert.equal(await outcome(page), "not delivered");
    assert.ok(await page.isVisible("#outcome.bad"));
    const walls = await h.pixels(page, "ground", (r, g, b) => r < 70 && g < 80 && b < 95);
    const [wall, size] = [h.centre(walls), Math.sqrt(walls.length / 3)];
    for (const down of [0, 1]) await use(page, "", { x: wall.x - size, y: wall.y + down * size });
    assert.deepEqual(await linked(page, "orders"), [{ minute: 0, from: "0,1", to: "0,2" }]);
    assert.equal(await outcome(page), "partly delivered");
    const { printed } = await exported(page);
    assert.deepEqual([printed.delivered, printed.orders, String(printed.score)], [1, 2, (await h.figures(page)).Score]);
    await press(page, "#undo");
    assert.equal(await outcome(page), "not delivered");
  });

  it(
    "a covered start, and a value that is not used, are told in words",
    marsh,
    async (page) => {
      await type(page, "[aria-label='Sets out with in Wh']", "9999");
      assert.match(await page.textContent("#reason"), /Sets out with/);
      assert.doesNotMatch(await page.textContent("#reason"), /_wh/);
      await press(page, "#undo");
      await type(page, "[aria-label='Climb in °']", "-3");
      assert.match(await page.textContent("#toast"), /not used/);
      const at = await pixelsOf(page, [2, 7], [21, 7]);
      await use(page, "obstacle", { ...at(2, 7), y: at(2, 7).y + 5 });
      assert.match(await page.textContent("#reason"), /start at start is under an obstacle/);
    },
    { expected: /400/ },
  );

  for (const map of ["maze", "switchbacks"]) {
    it(
      `all of ${map} is in view`,
      `${url}#map=${map}${map === "maze" ? "&robot=none" : ""}`,
      async (page) => {
        const stage = await page.locator("#stage").boundingBox();
        const ground = await h.pixels(page, "ground", (r, _, b) => b < r + 3 || r < 150);
        const room = ({ x, y }) =>
          Math.min(x - stage.x, y - stage.y, stage.x + stage.width - x, stage.y + stage.height - y);
        assert.ok(ground.length > 20_000 && ground.every((pixel) => room(pixel) > 3));
      },
      { viewport: { width: 1280, height: 800 } },
    );
  }

  const rivals = ["mine", "jackal", "spot", "anymal", "lunar_rover", "none"].map((id) => `robot:${id}`);
  it(
    "seven robots have a row and a name each, and only one that arrives is best",
    `${marsh}&set={"stamina.start_wh":3,"stamina.reserve_wh":0}&rivals=${JSON.stringify(rivals)}`,
    async (page) => {
      const rows = await rowsOf(page, "#table tbody");
      assert.equal(new Set(rows.map(([name]) => name)).size, 7);
      assert.deepEqual([rows[0][0], rows[1][0]], ["husky", "husky (mine.toml)"]);
      assert.deepEqual([rows[0][2], rows[0].length], ["exhausted", 4]);
      assert.ok(
        await page.$eval(
          "#table",
          (table) => table.scrollHeight <= table.clientHeight && table.getBoundingClientRect().bottom <= innerHeight,
        ),
      );
      const least = Math.min(...rows.map((row) => Number.parseFloat(row[5])).filter(Number.isFinite));
      assert.deepEqual(await page.locator("#table td:nth-child(6).best").allTextContents(), [`${least} Wh`]);
    },
    { viewport: { width: 1280, height: 800 }, expected: /400/ },
  );

  it(
    "a drive shows the map that it believed, and where it replanned",
    `${url}#map=crossing&view=top&sense=60`,
    async (page) => {
      const isWater = (r, _, b) => b > r + 40 && r < 190;
      const believed = (await h.pixels(page, "ground", isWater)).length;
      assert.equal((await h.pixels(page, "marks", isReplan)).length, 0);
      await page.fill("#scrubber", "1");
      await h.settled(page);
      assert.ok((await h.pixels(page, "marks", isReplan)).length > 0);
      assert.ok((await h.pixels(page, "ground", isWater)).length > believed);
    },
  );

  it("a click follows a robot of a fleet", `${url}#map=causeway&view=top&follow=true`, async (page) => {
    const names = await page.locator("#table tbody th").allTextContents();
    const isFollowed = async (name) => {
      assert.match(await hashOf(page), new RegExp(`follow=true&followed=${name}`));
    };
    // The first is now in the middle.
    await page.uncheck("[name=follow]");
    await use(page, "", await h.middle(page, "#stage"));
    await isFollowed(names[0]);
    const stamina = await page.textContent("#stamina");
    await press(page, `#table button:text-is("${names[2]}")`);
    await isFollowed(names[2]);
    assert.notEqual(await page.textContent("#stamina"), stamina);
  });

  it(
    "two searches spread side by side at one rate",
    `${url}#map=maze&robot=none&show=search&algorithm=dijkstra&versus=dfs`,
    async (page) => {
      await page.fill("#scrubber", "0.3");
      await h.settled(page);
      const { x } = await h.middle(page, "#stage");
      const taken = await h.pixels(page, "ground", (r, g, b) => Math.max(g, b) > r + 45);
      const left = taken.filter((pixel) => pixel.x < x).length;
      assert.ok(left > 0 && Math.abs(left / taken.length - 0.5) < 0.08, `${left} of ${taken.length}`);
    },
  );
}
