// The panels about the chosen step. The server works out and writes all that they show.

import { Channel } from "./api.js";
import { byId, fill } from "./dom.js";
import * as editor from "./editor.js";

const FILLS = {
  why: ["verdict", "needs"],
  instance: ["remark", "dials", "values"],
  area: ["area"],
  sweep: ["sweep"],
  next: ["next"],
};
const PICTURES = ["area", "sweep"];
const panel = byId("panel");
const tabs = [...document.querySelectorAll("[role=tab]")];
const channels = {};
const asked = new Set(); // the topics that have been asked about the subject
let choices = {}; // of the pictures' menus
let subject = null; // a revision and a step of it
let lastNumber = null;
let tab = sessionStorage.getItem("tab") ?? "why";
let instance = 0; // the server's name for the one that is shown, or was last
let hasInstance = null; // for this subject; null until that is known
let canBeTight = false;
let dials = ""; // their markup
let drawnFor = null; // the room that the pictures last had
let dragged = null;
let seed = 0;
let onOutdated = null;

export function start(whenOutdated) {
  onOutdated = whenOutdated;
  for (const topic of Object.keys(FILLS)) {
    channels[topic] = new Channel("ask", {
      message: (message) => receive(topic, message),
      failure: (error) => fail(topic, error),
      settled: () => settle(topic),
    });
  }
  tabs.forEach((button, place) => {
    button.addEventListener("click", () => showTab(button.dataset.tab));
    button.addEventListener("keydown", (event) => {
      const way = { ArrowLeft: tabs.length - 1, ArrowRight: 1 }[event.key];
      if (way === undefined) return;
      tabs[(place + way) % tabs.length].focus();
      document.activeElement.click();
    });
  });
  panel.addEventListener("click", press);
  panel.addEventListener("input", ({ target }) => {
    if (target.type === "range") turn(target, JSON.parse(target.dataset.stops)[target.value]);
  });
  panel.addEventListener("change", ({ target }) => {
    if (target.type === "text") turn(target, target.value);
    if (!target.dataset.choice) return;
    choices[target.dataset.choice] = target.value;
    ask(target.dataset.choice === "against" ? "sweep" : "area", choices);
  });
  panel.addEventListener("pointerdown", ({ target }) => (dragged = target));
  for (const release of ["pointerup", "pointercancel"]) {
    addEventListener(release, () => {
      const wasSlider = dragged?.type === "range";
      dragged = null;
      if (wasSlider && byId("values").ariaBusy !== "true") showDials();
    });
  }
  new ResizeObserver(() => {
    const now = JSON.stringify(room());
    if (tab !== "picture" || now === drawnFor) return;
    drawnFor = now;
    for (const picture of PICTURES) asked.delete(picture);
    refresh();
  }).observe(byId("pictures"));
  showTab(tab);
}

// Until `show` is called again, what the panels hold is dimmed and cannot be used.
export function suspend() {
  subject = null;
  asked.clear();
  hasInstance = null;
  for (const [topic, channel] of Object.entries(channels)) {
    channel.forget();
    mark(topic, "stale");
  }
  enableLoaders();
}

export function show(revision, step) {
  const isSame = subject?.revision === revision && subject.step.number === step?.number;
  if (!isSame) suspend();
  else if (subject.step.finding !== step.finding) asked.delete("why");
  if (step?.number !== lastNumber) choices = {};
  lastNumber = step?.number;
  subject = step && { revision, step };
  panel.classList.toggle("unchosen", !step);
  enableLoaders();
  refresh();
}

function showTab(name) {
  panel.dataset.tab = tab = name;
  sessionStorage.setItem("tab", name);
  panel.setAttribute("aria-labelledby", `tab-${name}`);
  for (const button of tabs) {
    button.ariaSelected = String(button.dataset.tab === name);
    button.tabIndex = button.dataset.tab === name ? 0 : -1;
  }
  refresh();
}

function refresh() {
  if (!subject) return;
  const pictures = tab === "picture" && hasInstance !== null ? PICTURES : [];
  for (const topic of [tab === "picture" ? "instance" : tab, ...pictures]) {
    if (!asked.has(topic)) ask(topic, choices, { patient: pictures.includes(topic) });
  }
}

function ask(topic, wanted, options) {
  if (!subject) return;
  const { revision, step } = subject;
  asked.add(topic);
  for (const id of FILLS[topic]) byId(id).ariaBusy = "true";
  const body = () => {
    // The last step's instance is only offered, to be kept if it fits.
    const isOffered = topic === "instance" && !wanted.load;
    const named = hasInstance || isOffered ? instance : 0;
    const all = PICTURES.includes(topic) ? { ...wanted, ...room() } : wanted;
    return { topic, revision, step: step.number, instance: named, choices: all };
  };
  channels[topic].send(body, options);
}

// For the pictures, in pixels at the usual size of type. A narrow page sets no height.
function room() {
  const box = byId("pictures");
  const scale = 16 / parseFloat(getComputedStyle(document.documentElement).fontSize);
  const inner = (length, padding) => String(Math.max(0, Math.round(length * scale) - padding));
  const isNarrow = getComputedStyle(box).flexDirection === "column";
  return { width: inner(box.clientWidth, 36), height: isNarrow ? "0" : inner(box.clientHeight, 22) };
}

function mark(topic, state) {
  for (const id of FILLS[topic]) {
    byId(id).classList.toggle("stale", state === "stale");
    byId(id).inert = state === "stale";
  }
}

// A slider stays under the hand that moves it. Otherwise each shows what the instance has.
function showDials() {
  const isInUse = (node) =>
    node === document.activeElement &&
    node.type === "range" &&
    (node === dragged || channels.instance.isWaiting);
  fill(byId("dials"), dials, isInUse);
  for (const input of byId("dials").querySelectorAll("input")) {
    if (!isInUse(input)) input.value = input.defaultValue;
  }
}

function receive(topic, message) {
  if (message.outdated) return onOutdated();
  mark(topic, "current");
  for (const id of FILLS[topic]) {
    if (id in message && id !== "dials") fill(byId(id), message[id]);
  }
  if (!("instance" in message)) return;
  hasInstance = message.instance !== null;
  instance = message.instance ?? instance;
  canBeTight = Boolean(message.tight);
  dials = message.dials;
  showDials();
  panel.classList.toggle("bare", !hasInstance);
  enableLoaders();
  for (const picture of PICTURES) {
    asked.delete(picture);
    if (tab !== "picture") mark(picture, "stale");
  }
  refresh();
}

function fail(topic, error) {
  const note = Object.assign(document.createElement("p"), { className: "note refusal" });
  note.textContent = `This could not be worked out: ${error.message}.`;
  for (const id of FILLS[topic]) byId(id).replaceChildren();
  byId(FILLS[topic].at(-1)).append(note);
  mark(topic, "current");
  if (topic === "instance") receive(topic, { instance: null, dials: "" });
}

function settle(topic) {
  for (const id of FILLS[topic]) byId(id).ariaBusy = "false";
}

function enableLoaders() {
  const [counterexample, tight, random] = byId("loaders").children;
  counterexample.disabled = subject?.step.verdict !== "refuted";
  tight.disabled = !hasInstance || !canBeTight;
  random.disabled = !hasInstance;
}

function turn(input, value) {
  ask("instance", { dial: input.closest("tr").dataset.dial, value }, { patient: true });
}

function press({ target }) {
  const { load, insert, after } = target.closest("button")?.dataset ?? {};
  if (insert) editor.insertLine(Number(after), insert);
  if (!load) return;
  seed += 1;
  ask("instance", { load, seed: String(seed) });
  if (tab === "why") {
    showTab("instance");
    byId("tab-instance").focus();
  }
}
