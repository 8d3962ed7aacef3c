// Runs the package. Its first message brings the files; each later one is a call of melee.calculator.service.

const INDEX = "file:///pyodide/";
/** @type {Map<string, number>} The newest call of each name. An older one stops at its next reply. */
const newest = new Map();
/** @type {Promise<any> | undefined} */
let python;

/** @param {FromWorker} message */
const send = (message) => self.postMessage(message);

/** @param {string} base64 */
async function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @param {Cells} files */
async function load(files) {
  /** @param {string} name */
  const text = async (name) => new TextDecoder().decode(await unpack(files[name]));
  /** @param {string} name */
  const module = async (name) => import(`data:text/javascript,${encodeURIComponent(await text(name))}`);
  // Pyodide fetches its own parts. They are answered from memory, and no request leaves the page.
  self.fetch = async (url) =>
    new Response(await unpack(files[String(url).replace(INDEX, "")]), {
      headers: { "Content-Type": "application/wasm" },
    });
  const pyodide = await (await module("pyodide.mjs")).loadPyodide({
    indexURL: INDEX,
    createPyodideModule: (await module("pyodide.asm.mjs")).default,
    lockFileContents: await text("lock.json"),
    env: { PYTHONPATH: "/calculator/site", MELEE_FOLDER: "/calculator/folder", MELEE_QUIET: "1" },
  });
  pyodide.unpackArchive(await unpack(files["files.zip"]), "zip", { extractDir: "/calculator" });
  pyodide.runPython("import importlib; importlib.invalidate_caches()");
  const service = pyodide.pyimport("melee.calculator.service");
  send({ ready: true });
  return { pyodide, service };
}

/** @param {Call} call */
async function run({ id, name, args }) {
  newest.set(name, id);
  send({ id });
  const { pyodide, service } = await python;
  const superseded = async () => {
    await new Promise((resume) => setTimeout(resume)); // lets newer messages in
    return newest.get(name) !== id;
  };
  if (await superseded()) return;
  for (const reply of service.call(name, pyodide.toPy(args))) {
    send({ id, reply });
    if (await superseded()) return;
  }
  send({ id, done: true });
}

self.onmessage = ({ data }) => {
  const work = python ? run(data) : load(data);
  python ??= work;
  work.catch((error) => send({ failed: String(error) }));
};
