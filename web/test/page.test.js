// The page, used as a person would. `scripts/test --web` builds what this needs.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { findChromium, Image, launch, native, OUT, ROOT, serve, Tab } from "./browser.js";

/** @import { TestContext } from "node:test" */
/** @import { Browser, BrowserContextOptions } from "playwright-core" */
/** @import { Rgb } from "./browser.js" */
/** @typedef {[number, number, number, number]} Area */

const DESKTOP = { viewport: { width: 1280, height: 720 } };
const PHONE = {
  viewport: { width: 390, height: 760 },
  deviceScaleFactor: 1,
  isMobile: true,
  hasTouch: true,
};
/**
 * Where the world is drawn. On the desktop, `SCENE` has 8 pixels a cell.
 * @type {Record<"desktop" | "phone", Area>}
 */
const STAGE = { desktop: [256, 48, 1024, 640], phone: [0, 48, 390, 340] };
const SCENE = "width = 128\nheight = 80\n[materials.ruby]\ncolor = '#f00000'\n";

/** @type {(color: Rgb) => boolean} */
const isRed = ([red, green, blue]) => red > 90 && green < red / 3 && blue < red / 3;
/** @type {(color: Rgb) => boolean} */
const isWater = ([red, , blue]) => blue > 150 && red < 110;
/** @type {(color: Rgb) => boolean} */
const isHot = ([red, green, blue]) => red > 200 && green > 80 && blue < 100;

/**
 * @param {string} name
 * @param {string} text
 * @returns {{ name: string, mimeType: string, buffer: Buffer }}
 */
function file(name, text) {
  return { name, mimeType: "text/plain", buffer: Buffer.from(text) };
}

/**
 * The middle of the palette's swatch of a colour.
 * @param {Tab} tab
 * @param {Area} panel
 * @param {Rgb} color
 * @returns {Promise<[number, number]>}
 */
async function swatch(tab, panel, color) {
  /** @param {Image} image */
  const find = (image) => image.extent(panel, (one) => one.every((part, i) => part === color[i]));
  const found = find(await tab.untilSeen("palette", find));
  assert.ok(found);
  return [found.x + found.width / 2, found.y + found.height / 2];
}

/**
 * The hash that the native command comes to.
 * @param {string} path
 * @param {string} ticks
 * @returns {string}
 */
function nativeHash(path, ticks) {
  return JSON.parse(native("run", path, "--ticks", ticks, "--backend", "cpu", "--json")).hash;
}

test("the page is at most 4 MB compressed", (t) => {
  const folder = join(ROOT, "target/web");
  const sizes = readdirSync(folder).map(
    (name) => gzipSync(readFileSync(join(folder, name))).length,
  );
  const bytes = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`${bytes} bytes with gzip`);
  assert.ok(bytes <= 4_000_000);
});

const skip = !findChromium() && !process.env.GRAINFALL_NO_SKIP && "needs Chromium; set CHROMIUM";

describe("in Chromium", { skip }, () => {
  /** @type {Awaited<ReturnType<typeof serve>>} */
  let server;
  /** @type {Browser} */
  let browser;
  before(async () => {
    server = await serve();
    browser = await launch({ webGpu: true });
  });
  after(async () => {
    server?.stop();
    await browser?.close();
  });

  /**
   * @param {TestContext} t
   * @param {BrowserContextOptions} device
   * @returns {Promise<Tab>}
   */
  async function newTab(t, device) {
    const tab = await Tab.open(browser, device);
    t.after(async () => {
      await tab.page.close();
      assert.deepEqual(tab.faults, []);
    });
    return tab;
  }

  test("the library neither hangs nor panics", async (t) => {
    const tab = await newTab(t, DESKTOP);
    await tab.page.route("**/browser-test*", (route) => {
      const name = new URL(route.request().url()).pathname;
      return route.fulfill({ path: join(ROOT, "target/web-bindings", name) });
    });
    const body = `<link rel="icon" href="icon.svg">
      <script type="module">import start from "./browser-test.js"; start();</script>`;
    await tab.page.route(server.url, (route) => route.fulfill({ body, contentType: "text/html" }));
    // The other tests get the shaders that are tuned for software, and this one a graphics card's.
    await tab.page.addInitScript(() => {
      const { prototype } = Reflect.get(window, "GPUAdapterInfo");
      Object.defineProperty(prototype, "isFallbackAdapter", { value: false });
    });
    await tab.page.goto(server.url);
    await tab.until("its verdict", () => tab.log.includes("passed"));
  });

  test("without WebGPU it says what to do", async (t) => {
    const plain = await launch({ webGpu: false });
    t.after(() => plain.close());
    const { page } = await Tab.open(plain, PHONE);
    await page.goto(server.url);
    const message = page.getByRole("alert");
    assert.match(await message.innerText(), /needs WebGPU.*found no GPU.*Chrome/s);
    await page.screenshot({ path: join(OUT, "no WebGPU.png") });
    await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "gpu"));
    await page.reload();
    assert.match(await message.innerText(), /lacks it/);
  });

  test("a link names a scene, and it shows progress until that runs", async (t) => {
    const tab = await newTab(t, DESKTOP);
    await tab.page.addInitScript(() => {
      const say = () => console.log(document.getElementById("progress-text")?.textContent);
      new MutationObserver(say).observe(document, { subtree: true, childList: true });
    });
    await tab.page.goto(`${server.url}?scene=water-wheel`);
    await tab.untilShowing("water-wheel");
    assert.match(tab.log.join("\n"), /Loading… 100%.*Compiling shaders…/s);
    await tab.untilSeen("desktop", (image) => image.extent(STAGE.desktop, isWater));
    await tab.page.keyboard.press("PageDown");
    await tab.untilShowing("hourglass");
    assert.equal(tab.page.url(), `${server.url}?scene=hourglass`);
  });

  test("a mouse paints, and saves and replays open here and natively", async (t) => {
    const tab = await newTab(t, DESKTOP);
    const { mouse, keyboard } = tab.page;
    await tab.page.goto(`${server.url}?scene=hourglass`);
    await tab.untilShowing("hourglass");
    await tab.pick(file("<img src=x>.toml", SCENE));
    await tab.untilShowing("<img src=x>.toml");
    await keyboard.press("Control+r");
    await tab.untilShowing("<img src=x>.toml (recording)");

    // From cell (20, 30) to cell (100, 30), with the radius of 6.
    await mouse.click(...(await swatch(tab, [0, 0, 256, 720], [0xf0, 0, 0])));
    await mouse.move(420, 292);
    await mouse.down();
    await mouse.move(1060, 292);
    await mouse.up();
    await mouse.move(700, 100);
    const bar = JSON.stringify({ x: 256 + 14 * 8, y: 48 + 24 * 8, width: 93 * 8, height: 13 * 8 });
    /** @param {Image} image */
    const hasBar = (image) =>
      JSON.stringify(image.extent([256, 200, 1024, 200], isRed)) === bar &&
      isRed(image.at(740, 292));
    await tab.untilSeen("stroke", hasBar);
    await mouse.click(740, 260, { button: "right" });
    await tab.untilSeen("hole", (image) => !isRed(image.at(740, 292)));
    await keyboard.press("Control+z");
    await mouse.move(700, 100);
    await tab.untilSeen("undone", hasBar);

    // The scene has no lava, so the running world needs new shaders.
    await mouse.click(...(await swatch(tab, [0, 0, 256, 720], [0xff, 0x5e, 0x14])));
    await mouse.click(700, 620);
    /** @param {Image} image */
    const hasLava = (image) => image.extent([256, 660, 1024, 28], isHot);
    await tab.untilSeen("lava", hasLava);

    await keyboard.press("Space");
    const replay = await tab.download(() => keyboard.press("Control+r"));
    const save = await tab.download(() => keyboard.press("Control+s"));
    const said = /--ticks (\d+)` ends with hash (\w+)/;
    const [, ticks = "", hash] = await tab.until("a hash", () => said.exec(tab.log.join("\n")));
    assert.deepEqual([nativeHash(replay, ticks), nativeHash(save, "0")], [hash, hash]);
    const shot = new Image(readFileSync(await tab.download(() => keyboard.press("p"))));
    assert.ok(hasBar(shot));

    await keyboard.press("x");
    await tab.untilSeen("cleared", (image) => !hasBar(image) && !hasLava(image));
    await tab.pick(save);
    await tab.untilSeen("opened", (image) => hasBar(image) && hasLava(image));
    assert.equal(nativeHash(await tab.download(() => keyboard.press("Control+s")), "0"), hash);

    await tab.pick(file("cut.grain", "nonsense"));
    /** @param {Image} image */
    const hasError = (image) => image.extent([256, 48, 1024, 100], isRed);
    await tab.untilSeen("error", (image) => hasError(image) && hasBar(image));
  });

  test("a wrong link starts the first scene, and a scene is dropped with its files", async (t) => {
    const tab = await newTab(t, DESKTOP);
    const { page } = tab;
    await page.goto(`${server.url}?scene=<b>nowhere`);
    await tab.untilShowing("showcase");
    assert.equal(page.url(), `${server.url}?scene=showcase`);

    /** @param {[string, Buffer][]} files */
    const drop = (...files) =>
      page.evaluate(
        (files) => {
          const dataTransfer = new DataTransfer();
          for (const { name, bytes } of files) {
            dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
          }
          dispatchEvent(new DragEvent("drop", { dataTransfer }));
        },
        files.map(([name, bytes]) => ({ name, bytes: [...bytes] })),
      );
    const text = "image = 'cave.png'\nimage_mask = 'ruby'\ninclude = ['gems.toml']\n";
    const gems = Buffer.from("[materials.ruby]\ncolor = '#f00000'\n");
    const picture = readFileSync(join(ROOT, "tests/fixtures/level-rgba.png"));
    await drop(["cave.toml", Buffer.from(text)]);
    await tab.untilSeen("no picture", (image) => image.extent([256, 48, 1024, 100], isRed));
    assert.equal(await page.title(), "showcase - grainfall");
    await drop(["cave.png", picture], ["gems.toml", gems], ["cave.toml", Buffer.from(text)]);
    await tab.untilShowing("cave.toml");
    await tab.untilSeen("picture", (image) => image.extent([256, 300, 1024, 388], isRed));
    assert.equal(page.url(), server.url);
  });

  test("on a phone one finger paints and two zoom", async (t) => {
    const tab = await newTab(t, PHONE);
    const { page } = tab;
    await page.goto(`${server.url}?scene=hourglass`);
    await tab.untilShowing("hourglass");
    await tab.untilSeen("phone", (image) => image.extent(STAGE.phone, isHot));
    await page.locator("#picker").setInputFiles(file("ruby.toml", SCENE));
    await tab.untilShowing("ruby.toml");
    await page.touchscreen.tap(...(await swatch(tab, [0, 388, 390, 340], [0xf0, 0, 0])));

    const screen = await page.context().newCDPSession(page);
    /** @param {number[][]} moments where the fingers are along one row, at each moment */
    const touch = async (...moments) => {
      for (const [i, xs] of [...moments, []].entries()) {
        const type = i === 0 ? "touchStart" : xs.length > 0 ? "touchMove" : "touchEnd";
        const touchPoints = xs.map((x, id) => ({ x, y: 220, id }));
        await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
      }
    };
    /** @type {(width: number) => (image: Image) => boolean} */
    const redSpans = (width) => (image) =>
      Math.abs((image.extent(STAGE.phone, isRed)?.width ?? 0) - width) < width / 10;
    // A cell is 3 pixels, so the brush is 40 across.
    await touch([165], [195], [225]);
    await tab.untilSeen("phone stroke", redSpans(100));
    // Had the first finger's dab stayed, it would be wider still.
    await touch([135, 255], [105, 285], [75, 315]);
    await tab.untilSeen("phone zoom", redSpans(200));
  });

  test("the benchmark gives text to paste, with the native hashes", async (t) => {
    const tab = await newTab(t, { ...DESKTOP, permissions: ["clipboard-read", "clipboard-write"] });
    const { page } = tab;
    await page.goto(`${server.url}?scene=hourglass`);
    await tab.untilShowing("hourglass");
    await page.mouse.click(1124, 24);
    await page.getByRole("dialog").waitFor({ timeout: 60_000 });
    const status = page.locator("#report-status");
    // Each stage compiles shaders, and so is waited for by itself.
    for (let stage = ""; !/Done|failed/.test(stage); stage = await status.innerText()) {
      await tab.until(`what follows "${stage}"`, async () => (await status.innerText()) !== stage);
    }
    await page.screenshot({ path: join(OUT, "benchmark.png") });
    await page.getByRole("button", { name: "Copy" }).click();
    await status.getByText("Copied.").waitFor();
    const text = await page.evaluate(() => navigator.clipboard.readText());
    t.diagnostic(text);

    const end = /- CPU(: hash \w+, [1-9]\d* cells in flight, [1-9] bodies)/;
    const expected = end.exec(native("bench", "--parity", "--backend", "cpu"))?.[1];
    assert.ok(expected, "the world has flight and bodies");
    for (const backend of ["GPU path", "CPU", "plain CPU"]) {
      assert.ok(text.includes(`- ${backend}${expected}`), `${backend} should have${expected}`);
    }
    assert.match(text, /adapter: .*swiftshader.*software, not a GPU/i);
    assert.match(text, /wasm SIMD: on/);
    assert.match(text, /\| +mixed \|.* equal \|/);
    assert.doesNotMatch(text, /DIFFER|error/);

    await page.getByRole("button", { name: "Close" }).click();
    await tab.until("the keys", () => page.evaluate(() => document.activeElement?.id === "canvas"));
    await page.keyboard.press("Space");
    await tab.untilShowing("hourglass (paused)");
  });
});
