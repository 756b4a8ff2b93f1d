// The page around the canvas. The viewer calls these through src/bin/grainfall/host/page.rs.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${id}`);
}

const progress = element("progress", HTMLElement);
const picker = element("picker", HTMLInputElement);
const report = element("report", HTMLDialogElement);
const reportText = element("report-text", HTMLTextAreaElement);
const reportStatus = element("report-status", HTMLElement);

/** @returns {HTMLCanvasElement} */
export function canvas() {
  return element("canvas", HTMLCanvasElement);
}

/** @param {string} title */
export function setTitle(title) {
  document.title = title;
}

let adapter = "";

/** @param {GPUAdapterInfo} info */
export function setAdapter({ description, vendor, architecture }) {
  adapter = description || `${vendor} ${architecture}`.trim() || "an unnamed adapter";
}

/** @returns {string} */
export function adapterName() {
  return adapter;
}

/** @returns {string} */
export function browserName() {
  return navigator.userAgent;
}

/** @returns {string | undefined} */
export function linkedScene() {
  return new URL(location.href).searchParams.get("scene") ?? undefined;
}

/**
 * Keeps the address a link to what is shown.
 * @param {string | undefined} name
 */
export function setLinkedScene(name) {
  const url = new URL(location.href);
  if (name) url.searchParams.set("scene", name);
  else url.searchParams.delete("scene");
  history.replaceState(null, "", url);
}

/** @type {ReturnType<typeof setInterval> | undefined} */
let stopwatch;

/**
 * @param {string} text
 * @param {number} [share] how much is done. If nobody can tell, the seconds are counted instead.
 */
export function showProgress(text, share) {
  const bar = element("progress-bar", HTMLProgressElement);
  const line = element("progress-text", HTMLElement);
  clearInterval(stopwatch);
  line.textContent = text;
  progress.hidden = false;
  if (share !== undefined) {
    bar.value = share;
    return;
  }
  bar.removeAttribute("value");
  const began = performance.now();
  stopwatch = setInterval(() => {
    line.textContent = `${text} ${Math.round((performance.now() - began) / 1000)} s`;
  }, 1000);
}

/** @returns {boolean} */
export function showsProgress() {
  return !progress.hidden;
}

export function hideProgress() {
  clearInterval(stopwatch);
  progress.hidden = true;
  document.body.classList.add("started");
}

/** @param {string} cause */
export function showNoWebGpu(cause) {
  hideProgress();
  element("no-webgpu-cause", HTMLElement).textContent = cause;
  element("no-webgpu", HTMLElement).hidden = false;
}

/**
 * The first is kept, since it is the cause of any others.
 * @param {string} text
 */
export function showFailure(text) {
  console.error(text);
  hideProgress();
  report.close();
  element("failure-text", HTMLElement).textContent ||= text;
  element("failure", HTMLElement).hidden = false;
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  // The browser may ask where to put it before it reads it.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** With more, the viewer's 4 GB of memory could run out, which would stop it. */
const MOST_BYTES = 2 ** 28;

/**
 * Hands over the files that are picked or dropped, and opens one: a scene if there is one, since the
 * others may be its pictures and what it includes.
 * @param {(name: string, bytes: Uint8Array) => void} keep
 * @param {(name: string) => void} open
 */
export function acceptFiles(keep, open) {
  /** @param {File[]} files */
  const accept = async (files) => {
    const scenes = files.filter((file) => /\.toml$/i.test(file.name));
    let first = scenes[0] ?? files[0];
    if (!first) return;
    try {
      if (files.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) {
        throw new Error(`the page opens at most ${MOST_BYTES} bytes`);
      }
      for (const file of files) keep(file.name, new Uint8Array(await file.arrayBuffer()));
      // An included file is named by another.
      const texts = await Promise.all(scenes.map((file) => file.text()));
      const isNamed = (/** @type {File} */ file, /** @type {number} */ own) =>
        texts.some((text, index) => index !== own && text.includes(file.name));
      first = scenes.find((file, index) => !isNamed(file, index)) ?? first;
    } catch (error) {
      return alert(`${first.name} cannot be read. ${error}`);
    }
    open(first.name);
    canvas().focus();
  };
  picker.addEventListener("change", async () => {
    await accept([...(picker.files ?? [])]);
    // Or the same file could not be picked again.
    picker.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    void accept([...(event.dataTransfer?.files ?? [])]);
  });
}

export function browse() {
  picker.click();
}

export function openReport() {
  reportText.value = "";
  reportStatus.textContent = "Starting…";
  report.showModal();
}

/**
 * Lets the browser draw it, since the CPU's timings hold up the page.
 * @param {string} text
 * @param {string} status
 * @param {number} share
 * @returns {Promise<boolean>} whether the report is still open
 */
export async function showReport(text, status, share) {
  reportText.value = text;
  reportStatus.textContent = status;
  element("report-bar", HTMLProgressElement).value = share;
  await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  return report.open;
}

element("report-copy", HTMLElement).addEventListener("click", () => {
  reportText.select();
  navigator.clipboard.writeText(reportText.value).then(
    () => reportStatus.replaceChildren("Copied."),
    () => reportStatus.replaceChildren("The browser refused. Copy the selected text yourself."),
  );
});
report.addEventListener("close", () => canvas().focus());

// The viewer would swallow every key, but reloading, tabs and the address bar are the browser's.
addEventListener(
  "keydown",
  (event) => {
    const shortcut =
      event.ctrlKey && (event.shiftKey || !/^[acmorsvxz]$|^Control$/i.test(event.key));
    // Some keyboards type brackets with Ctrl and Alt.
    const theirs = event.metaKey || /^F\d+$/.test(event.key) || (shortcut && !event.altKey);
    if (theirs) event.stopPropagation();
  },
  { capture: true },
);
