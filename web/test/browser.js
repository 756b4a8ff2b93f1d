// Serves the page as a user would, and drives it in headless Chromium.

import { execFileSync, spawn } from "node:child_process";
import { accessSync, constants, mkdirSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */
/** @typedef {[number, number, number]} Rgb */

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** Screenshots and downloads, kept to be looked at. */
export const OUT = join(ROOT, "target/web-test");
/** A software adapter on a busy machine takes minutes to compile a world's shaders. */
export const PATIENCE = 600_000;

const QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"];
const SOFTWARE_WEBGPU = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

/** @returns {string | undefined} */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = folders.map((folder) => resolve(folder, process.env.CHROMIUM ?? "chromium"));
  return paths.find((path) => {
    try {
      accessSync(path, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

/**
 * @param {{ webGpu: boolean }} options
 * @returns {Promise<Browser>}
 */
export function launch({ webGpu }) {
  const args = [...QUIET, ...(webGpu ? SOFTWARE_WEBGPU : ["--disable-gpu"])];
  return chromium.launch({ executablePath: findChromium(), args });
}

/** @returns {Promise<{ url: string, stop: () => void }>} */
export async function serve() {
  mkdirSync(OUT, { recursive: true });
  const script = join(ROOT, "scripts/web");
  const server = spawn(script, ["--serve", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  for await (const line of createInterface(server.stdout)) {
    const url = /http:\/\/127\.0\.0\.1:\d+\//.exec(line)?.[0];
    if (url) return { url, stop: () => server.kill() };
  }
  throw new Error("scripts/web --serve ended without serving");
}

/**
 * Runs the native command.
 * @param {string[]} args
 * @returns {string}
 */
export function native(...args) {
  const command = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/grainfall");
  return execFileSync(command, args, { encoding: "utf8" });
}

/** A page, with what it has said on the console. */
export class Tab {
  /**
   * @param {Browser} browser
   * @param {BrowserContextOptions} options
   * @returns {Promise<Tab>}
   */
  static async open(browser, options) {
    const page = await browser.newPage(options);
    page.setDefaultTimeout(PATIENCE);
    return new Tab(page);
  }

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    /** @type {string[]} */
    this.log = [];
    /**
     * WebGPU's validation errors come as warnings.
     * @type {string[]}
     */
    this.faults = [];
    // Playwright intercepts pickers only some time after the first listener is added. A picker that
    // opens before then is the browser's own, which a headless one cancels.
    page.on("filechooser", () => {});
    page.on("pageerror", (error) => this.faults.push(String(error)));
    page.on("console", (message) => {
      const invalid = message.type() === "warning" && /invalid|while /i.test(message.text());
      (invalid || message.type() === "error" ? this.faults : this.log).push(message.text());
    });
  }

  /**
   * @template T
   * @param {string} what
   * @param {() => T | Promise<T>} attempt
   * @returns {Promise<NonNullable<T>>}
   */
  async until(what, attempt) {
    for (const end = Date.now() + PATIENCE; Date.now() < end; await sleep(200)) {
      if (this.faults.length > 0) throw new Error(`before ${what}: ${this.faults.join("\n")}`);
      const found = await attempt();
      if (found) return found;
    }
    throw new Error(`gave up waiting for ${what}`);
  }

  /**
   * Until that is its title, and nothing is being compiled.
   * @param {string} title
   */
  async untilShowing(title) {
    const { page } = this;
    const ready = async () =>
      (await page.title()) === `${title} - grainfall` && page.locator("#progress").isHidden();
    await this.until(title, ready);
  }

  /**
   * Takes screenshots, under the name `what`, until one passes.
   * @param {string} what
   * @param {(image: Image) => unknown} passes
   * @returns {Promise<Image>}
   */
  untilSeen(what, passes) {
    return this.until(what, async () => {
      const path = join(OUT, `${what}.png`);
      const image = new Image(await this.page.screenshot({ path, scale: "css" }));
      return passes(image) ? image : undefined;
    });
  }

  /**
   * @param {() => Promise<void>} action
   * @returns {Promise<string>} the path of what it downloads
   */
  async download(action) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), action()]);
    const path = join(OUT, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }

  /**
   * @param {Parameters<Page["setInputFiles"]>[1]} files
   * @param {() => Promise<void>} [action] what brings up the picker
   */
  async pick(files, action = () => this.page.keyboard.press("Control+o")) {
    const [picker] = await Promise.all([this.page.waitForEvent("filechooser"), action()]);
    await picker.setFiles(files);
  }
}

export class Image {
  /** @param {Buffer} bytes */
  constructor(bytes) {
    this.png = PNG.sync.read(bytes);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {Rgb}
   */
  at(x, y) {
    const word = this.png.data.readUInt32BE(4 * (y * this.png.width + x));
    return [word >>> 24, (word >>> 16) & 255, (word >>> 8) & 255];
  }

  /**
   * The box around the pixels of an area that match.
   * @param {[number, number, number, number]} area its left, top, width and height
   * @param {(color: Rgb) => boolean} matches
   * @returns {{ x: number, y: number, width: number, height: number } | undefined}
   */
  extent([left, top, width, height], matches) {
    let [x0, y0, x1, y1] = [Infinity, Infinity, -1, -1];
    for (let y = top; y < top + height; y++) {
      for (let x = left; x < left + width; x++) {
        if (!matches(this.at(x, y))) continue;
        [x0, y0, x1, y1] = [Math.min(x0, x), Math.min(y0, y), Math.max(x1, x), y];
      }
    }
    return x1 < 0 ? undefined : { x: x0, y: y0, width: x1 - x0 + 1, height: y1 - y0 + 1 };
  }
}
