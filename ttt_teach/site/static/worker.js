// Runs site/host.py in Pyodide, away from the page, so that no search can freeze it.

/** @param {object} news */
const tellPage = (news) => postMessage(JSON.stringify(news));
/** @param {string} name */
const beside = (name) => new URL(name, import.meta.url).href;

/** Counts and unpacks the large files as they come. A host may not know WebAssembly's type. */
function watchDownloads() {
  const plainFetch = fetch;
  let loaded = 0;
  self.fetch = async (address, options) => {
    const response = await plainFetch(address, options).catch(() => null);
    if (!response?.ok || !response.body) {
      // Pyodide itself would only write to the console. The page ends this worker.
      tellPage({ failure: `${String(address).split("/").pop()} did not arrive.` });
      return new Promise(() => {});
    }
    const [isPacked, isWasm] = [".pack", ".wasm"].map((ending) => String(address).endsWith(ending));
    if (!isPacked && !isWasm) return response;
    const counter = new TransformStream({
      transform(chunk, stream) {
        loaded += chunk.length;
        tellPage({ loaded });
        stream.enqueue(chunk);
      },
    });
    const body = response.body.pipeThrough(counter);
    if (isPacked) return new Response(body.pipeThrough(new DecompressionStream("gzip")));
    return new Response(body, { headers: { "Content-Type": "application/wasm" } });
  };
}

async function startPython() {
  watchDownloads();
  const archive = fetch(beside("package.pack")).then((response) => response.arrayBuffer());
  const modules = ["pyodide.js", "pyodide.asm.js"].map((name) => import(beside(name)));
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(modules);
  const places = { indexURL: beside("."), stdLibURL: beside("stdlib.pack") };
  const pyodide = await loadPyodide({ ...places, createPyodideModule });
  pyodide.unpackArchive(await archive, "zip");
  const post = (/** @type {string} */ news) => postMessage(news);
  return pyodide.pyimport("ttt_teach.site.host").WorkerHost(post);
}

const python = startPython();
// Requests that come while Python loads wait here, in order.
self.onmessage = ({ data }) =>
  python
    .then((host) => host.receive(data))
    .catch((error) => tellPage({ failure: String(error).trim().split("\n").pop() }));
