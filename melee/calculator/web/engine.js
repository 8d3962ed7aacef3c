/** The package, in a worker. Python can't be interrupted there, so a fight is cancelled by starting a new worker. */
// biome-ignore lint/correctness/noUnusedVariables: page.js uses it
class Engine {
  /** @type {Map<string, {call: Call, onReply: (reply: any) => void, onDone: () => void}>} At most one of each name. */
  #waiting = new Map();
  /** @type {Worker | undefined} */
  #worker;
  #calls = 0;
  /** The last call that the worker has taken up. */
  #heard = 0;
  #impatience = 0;
  /** How long the worker took to load, in milliseconds, or 0 until it has. */
  loadTime = 0;

  /** @param {() => void} onReady @param {(cause: string) => void} onFailure */
  constructor(onReady, onFailure) {
    this.onReady = onReady;
    this.onFailure = onFailure;
  }

  start() {
    this.#stop();
    if (document.readyState === "loading") return;
    const began = performance.now();
    const source = document.getElementById("worker")?.textContent;
    const worker = new Worker(`data:text/javascript;base64,${source}`, { type: "module" });
    worker.onerror = (event) => this.#fail(event.message ?? "the worker did not start");
    worker.onmessage = (/** @type {MessageEvent<FromWorker>} */ { data }) => {
      if ("failed" in data) return this.#fail(data.failed);
      if ("id" in data) return this.#pass(data);
      this.loadTime = performance.now() - began;
      this.#watch();
      this.onReady();
    };
    const files = [...document.querySelectorAll("script[data-file]")];
    worker.postMessage(Object.fromEntries(files.map((file) => [file.getAttribute("data-file"), file.textContent])));
    for (const { call } of this.#waiting.values()) worker.postMessage(call);
    this.#heard = this.#calls;
    this.#worker = worker;
  }

  /**
   * Takes the place of any earlier call of this name.
   * @param {string} name @param {unknown[]} args @param {(reply: any) => void} onReply @param {() => void} onDone
   */
  call(name, args, onReply, onDone = () => {}) {
    const call = { id: ++this.#calls, name, args };
    this.#waiting.set(name, { call, onReply, onDone });
    if (!this.#worker) return this.start();
    this.#worker.postMessage(call);
    this.#watch();
  }

  /** A worker that is deep in an earlier fight gets as long to take up a call as a new one would take to load. */
  #watch() {
    if (this.loadTime && this.#heard < this.#calls) this.#impatience ||= setTimeout(() => this.start(), this.loadTime);
  }

  /** No more replies will come from the call of this name. @param {string} name */
  forget(name) {
    this.#waiting.delete(name);
  }

  /** @param {{id: number, reply?: string, done?: boolean}} message */
  #pass({ id, reply, done }) {
    this.#heard = Math.max(this.#heard, id);
    if (this.#heard === this.#calls) this.#bePatient();
    const found = [...this.#waiting.values()].find(({ call }) => call.id === id);
    if (reply) found?.onReply(JSON.parse(reply));
    if (found && done) {
      this.forget(found.call.name);
      found.onDone();
    }
  }

  #bePatient() {
    clearTimeout(this.#impatience);
    this.#impatience = 0;
  }

  #stop() {
    this.#bePatient();
    this.#worker?.terminate();
    this.#worker = undefined;
    this.loadTime = 0;
  }

  /** @param {string} cause */
  #fail(cause) {
    this.#stop();
    this.#waiting.clear();
    this.onFailure(cause);
  }
}
