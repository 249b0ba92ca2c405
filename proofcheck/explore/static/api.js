// Talking to the server.

// The token comes in the address, and is then kept out of sight for as long as the tab lives.
if (location.hash.length > 1) {
  sessionStorage.setItem("token", location.hash.slice(1));
  history.replaceState(null, "", "/");
}
const page = crypto.randomUUID();

export class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

async function post(path, body) {
  const response = await fetch(`/api/${path}`, {
    method: "POST",
    headers: { "X-Proofcheck-Token": sessionStorage.getItem("token") ?? "" },
    body: JSON.stringify({ page, ...body }),
  }).catch(() => {
    throw new Refusal("the explorer has stopped; download your text to keep it");
  });
  if (!response.ok) throw new Refusal(await response.text(), response.status);
  return response;
}

export async function call(path, body = {}) {
  return (await post(path, body)).json();
}

async function* messages(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = (rest + part.value).split("\n");
    rest = lines.pop();
    for (const line of lines) yield JSON.parse(line);
  }
  if (rest) yield JSON.parse(rest);
}

// Requests of one kind, of which only the latest matters. They leave in order, and one that is
// overtaken while it waits never leaves.
export class Channel {
  #path;
  #listener;
  #waiting = null;
  #current = null;

  // The listener has message(m), failure(error), and settled(), called when nothing is under way.
  constructor(path, listener) {
    this.#path = path;
    this.#listener = listener;
  }

  get isWaiting() {
    return this.#waiting !== null;
  }

  // The body is made as the request leaves. A patient one lets the answer before it arrive.
  send(body, { patient = false } = {}) {
    if (!patient) this.forget();
    this.#waiting = body;
    this.#advance();
  }

  forget() {
    this.#waiting = null;
    if (this.#current) this.#current.isWanted = false;
  }

  #advance() {
    const current = this.#current;
    if (!this.#waiting || (current && (current.isWanted || !current.hasArrived))) return;
    const body = this.#waiting();
    this.#waiting = null;
    this.#run(body, (this.#current = { isWanted: true, hasArrived: false }));
  }

  async #run(body, request) {
    try {
      const response = await post(this.#path, body);
      request.hasArrived = true;
      this.#advance();
      let isWhole = false;
      for await (const message of messages(response)) {
        if (message.error) throw new Refusal(message.error);
        isWhole = Boolean(message.done || message.outdated);
        if (request.isWanted && !message.done) this.#listener.message(message);
      }
      if (!isWhole) throw new Refusal("the explorer stopped before it had answered");
    } catch (error) {
      if (request.isWanted) this.#listener.failure(error);
    }
    if (this.#current !== request) return;
    this.#current = null;
    if (request.isWanted && !this.#waiting) this.#listener.settled();
    this.#advance();
  }
}
