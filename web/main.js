// Makes sure of WebGPU, fetches the viewer, and starts it.

import start from "./grainfall.js";
import { setAdapter, showFailure, showNoWebGpu, showProgress } from "./page.js";

/** @returns {Promise<GPUAdapter | string>} an adapter, or why there is none */
async function findAdapter() {
  if (!isSecureContext) {
    return "Browsers offer it only to pages from https:// or localhost. Open this page that way.";
  }
  if (!navigator.gpu) return "This browser lacks it, or has it turned off.";
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  return adapter ?? "This browser has it, but found no GPU that it can use.";
}

/** @returns {Promise<ArrayBuffer>} */
async function fetchViewer() {
  const response = await fetch(new URL("grainfall_bg.wasm", import.meta.url));
  if (!response.ok || !response.body) {
    throw new Error(`the viewer could not be fetched: status ${response.status}`);
  }
  // From the build, since a server that compresses gives another length or none.
  const total = Number(document.body.dataset.wasmBytes);
  let loaded = 0;
  /** @type {TransformStream<Uint8Array, Uint8Array>} */
  const counter = new TransformStream({
    transform(chunk, out) {
      loaded += chunk.length;
      const share = Math.min(loaded / total, 1);
      showProgress(`Loading… ${Math.round(100 * share)}%`, share);
      out.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).arrayBuffer();
}

try {
  const adapter = await findAdapter();
  if (typeof adapter === "string") {
    showNoWebGpu(adapter);
  } else {
    setAdapter(adapter.info);
    const viewer = await fetchViewer();
    showProgress("Starting…");
    await start({ module_or_path: viewer });
  }
} catch (error) {
  showFailure(String(error));
}
