// What is sent and drawn, and when.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as h from "./harness.js";

h.shell("hillwise generate --size 4096 --seed 3 --out large.toml");
const url = await h.serve("large.toml");

test("a large map comes at the detail that the view needs, and is drawn only when it changes", async (t) => {
  const levels = [];
  const before = async (page) => {
    page.on("request", (request) => levels.push(...(/tiles\/(\d+)/.exec(request.url())?.slice(1).map(Number) ?? [])));
    await page.addInitScript(() => {
      const request = window.requestAnimationFrame;
      const { clear } = WebGL2RenderingContext.prototype;
      window.counts = { frames: 0, grounds: 0 };
      window.requestAnimationFrame = (draw) => ++window.counts.frames && request(draw);
      WebGL2RenderingContext.prototype.clear = function (bits) {
        window.counts.grounds += 1;
        clear.call(this, bits);
      };
    });
  };
  const page = await h.open(t, await h.launch(), `${url}#from=&to=&view=top&robot=none`, { before });
  const counts = () => page.evaluate(() => window.counts);
  // At full detail there are 1,024 tiles.
  assert.ok(levels.length <= 30 && Math.min(...levels) >= 3, String(levels));

  const atRest = await counts();
  await page.waitForTimeout(700);
  assert.deepEqual(await counts(), atRest);
  await page.hover("#surface");
  await h.settled(page);
  assert.equal((await counts()).grounds, atRest.grounds);

  for (let turns = 0; turns < 6; turns++) await page.mouse.wheel(0, -400);
  await h.settled(page);
  assert.ok(levels.length <= 100 && levels.includes(0), String(levels));
  const { x, y } = await h.middle(page, "#surface");
  await page.mouse.click(x, y);
  await page.mouse.click(x + 120, y - 90);
  await h.settled(page);
  const [from, to] = await h.ends(page);
  await h.assertAgrees(page, `hillwise plan large.toml --from ${from} --to ${to}`);
});

test("a browser with no WebGL gets a plain message", async (t) => {
  const page = await h.open(t, await h.launch("--disable-3d-apis"), url);
  assert.match(await page.getByRole("alert").textContent(), /WebGL 2/);
  assert.ok(await page.isHidden("#app"));
});

test("a layer is drawn where it lies, with its scale, and its penalty is in the result", async (t) => {
  h.shell(`printf '0,0,0,0\\n0,0,0,0\\n' > flat.csv; printf '0,0,0.5,4\\n0,0,0.5,4\\n' > risk.csv`);
  const map = ["flat.csv", "--cell-size", "10", "--layer", "penalty=risk.csv"];
  const page = await h.open(t, await h.launch(), `${await h.serve(...map)}#from=0,0&to=2,0&view=top&robot=none`);
  assert.match(await page.textContent("#legend"), /Penalty a metre04/);
  assert.equal((await h.figures(page)).Penalty, "2.5");
  assert.ok(await page.isHidden("[value=speed_factor]"));
  const darkest = () => h.pixels(page, "ground", (r, g, b) => Math.hypot(r - 0x7c, g - 0x4a, b - 0x34) < 6);
  const dear = h.centre(await darkest());
  await page.mouse.move(dear.x, dear.y + 20);
  await page.waitForFunction(() => /Cell3,.*Penalty a metre4/.test(document.querySelector("#readout").textContent));
  await h.choose(page, "base", "slope");
  assert.equal((await darkest()).length, 0);
});
