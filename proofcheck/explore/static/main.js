// Ties the editor, the typeset proof and the inspector together.

import { call, Channel } from "./api.js";
import * as documents from "./documents.js";
import { byId, fill, showTrouble } from "./dom.js";
import * as editor from "./editor.js";
import * as inspector from "./inspector.js";

const PAUSE_IN_TYPING = 250; // milliseconds, after which the inspector follows an edit
const proof = byId("proof");
let checked = null; // the latest answer about the text that is in the editor now
let pieces = []; // of the listing that is shown
let chosen = null;
let pause = null;
let hasFailed = false;

const checks = new Channel("check", {
  message: showChecked,
  failure(error) {
    hasFailed = true;
    showTrouble(`the text was not checked: ${error.message}`);
  },
  settled: () => (proof.ariaBusy = "false"),
});

function check() {
  checked = null;
  proof.ariaBusy = "true";
  document.body.classList.add("unchecked");
  inspector.suspend();
  clearTimeout(pause);
  pause = setTimeout(() => {
    pause = null;
    if (checked) choose(chosen);
  }, PAUSE_IN_TYPING);
  recheck();
}

function recheck() {
  checks.send(() => ({
    document: documents.name(),
    text: editor.text(),
    line: editor.caret().line,
  }));
}

function showChecked(answer) {
  if (hasFailed) showTrouble("");
  const isFirst = !checked;
  [checked, hasFailed] = [answer, false];
  showListing(answer.pieces);
  fill(byId("summary"), answer.summary);
  editor.showVerdicts(answer.steps);
  document.body.classList.remove("unchecked");
  const atCaret = stepAtCaret();
  const before = chosen ? answer.steps.find((step) => step.id === chosen.id) : answer.steps[0];
  choose(atCaret ?? before, isFirst && Boolean(atCaret));
}

// Every second piece is a step's row.
function showListing(fresh) {
  const isChanged = (place) => fresh[place] !== pieces[place];
  const changed = [...fresh.keys()].filter(isChanged);
  if (fresh.length === pieces.length && changed.every((place) => place % 2)) {
    const rows = proof.querySelectorAll(".step");
    for (const place of changed) rows[(place - 1) / 2].outerHTML = fresh[place];
  } else {
    fill(proof, fresh.join(""));
  }
  pieces = fresh;
}

// Of several links on one line, the last whose sign is not after the caret.
function stepAtCaret() {
  const { line, column } = editor.caret();
  const here = checked.steps.filter((step) => step.from <= line && line <= step.to);
  return here.findLast((step) => step.line === line && step.column <= column) ?? here[0];
}

function choose(step, isRevealed = false) {
  chosen = step ?? null;
  proof.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const row = chosen && byId(chosen.id);
  row?.setAttribute("aria-current", "step");
  if (row && isRevealed) reveal(row);
  editor.showChosen(chosen);
  const words = chosen ? `Line ${chosen.line}: ${chosen.verdict}` : "";
  if (byId("chosen").textContent !== words) byId("chosen").textContent = words;
  if (pause === null) inspector.show(checked.revision, chosen);
}

// Within its own pane only: on a narrow screen the page itself must not jump.
function reveal(row) {
  const [pane, box] = [proof.getBoundingClientRect(), row.getBoundingClientRect()];
  if (box.top < pane.top || box.bottom > pane.bottom) {
    proof.scrollTop += box.top - pane.top - Math.max(8, (pane.height - box.height) / 2);
  }
}

function goTo(step) {
  if (!step) return;
  editor.moveTo(step.line, step.column);
  choose(step, true);
}

proof.addEventListener("click", (event) => {
  event.preventDefault();
  const id = event.target.closest(".step")?.id;
  goTo(checked?.steps.find((step) => step.id === id));
});

proof.addEventListener("keydown", (event) => {
  const way = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!checked || !(way || event.key === "Enter")) return;
  event.preventDefault();
  if (way) goTo(checked.steps[checked.steps.indexOf(chosen) + way]);
  else byId("text").focus();
});

const divider = byId("divider");

function divide(percent) {
  const kept = Math.round(Math.min(divider.ariaValueMax, Math.max(divider.ariaValueMin, percent)));
  divider.ariaValueNow = kept;
  divider.parentElement.style.setProperty("--upper", `${kept}%`);
}

divider.addEventListener("pointerdown", (event) => divider.setPointerCapture(event.pointerId));
divider.addEventListener("pointermove", (event) => {
  const { top, height } = divider.parentElement.getBoundingClientRect();
  if (divider.hasPointerCapture(event.pointerId)) divide((100 * (event.clientY - top)) / height);
});
divider.addEventListener("keydown", ({ key }) => {
  divide(Number(divider.ariaValueNow) + ({ ArrowUp: -5, ArrowDown: 5 }[key] ?? 0));
});

// An address with a new token, pasted into this tab, loads nothing by itself.
addEventListener("hashchange", () => location.reload());

try {
  const { documents: listed, keywords } = await call("documents");
  editor.start(keywords, {
    onEdit() {
      check();
      documents.keepDraft();
    },
    onMove() {
      const step = checked && stepAtCaret();
      if (step && step !== chosen) choose(step, true);
    },
  });
  inspector.start(check);
  await documents.start(listed, () => {
    chosen = null;
    showListing([]);
    check();
  });
  // A file that this one uses may have been changed in another window.
  addEventListener("focus", () => checked && proof.ariaBusy === "false" && recheck());
} catch (error) {
  showTrouble(error.message);
}
