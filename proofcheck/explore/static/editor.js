// A transparent text area over a coloured copy of its text, beside the numbers and marks.

import { byId, fill } from "./dom.js";

const area = byId("text");
const coloured = byId("coloured");
let shown = [];
let pattern = null;

export const text = () => area.value;

export function start(keywords, { onEdit, onMove }) {
  pattern = new RegExp(`(#.*)|(^\\s*(?:${keywords.join("|")})\\b)|(\\sby\\s[^#]*)`, "g");
  area.addEventListener("input", () => {
    colour();
    onEdit();
  });
  area.addEventListener("beforeinput", (event) => {
    if (event.inputType !== "insertLineBreak") return;
    const indent = area.value.slice(0, area.selectionStart).split("\n").at(-1).match(/^\s*/)[0];
    if (!indent) return;
    event.preventDefault();
    type(`\n${indent}`);
  });
  document.addEventListener("selectionchange", () => {
    if (document.activeElement === area) onMove();
  });
}

export function load(content) {
  area.value = content;
  area.readOnly = false;
  area.setSelectionRange(0, 0);
  byId("editor").scrollTo(0, 0);
  colour();
}

export function caret() {
  const lines = area.value.slice(0, area.selectionEnd).split("\n");
  return { line: lines.length, column: [...lines.at(-1)].length + 1 };
}

function offsetOf(line, column) {
  const before = shown.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  return before + [...(shown[line - 1] ?? "")].slice(0, column - 1).join("").length;
}

export function moveTo(line, column) {
  const offset = offsetOf(line, column);
  area.setSelectionRange(offset, offset);
  reveal(line);
}

function reveal(line) {
  const [pane, row] = [byId("editor"), coloured.children[line - 1]];
  const top = (row?.offsetTop ?? 0) - pane.scrollTop;
  pane.scrollLeft = 0;
  if (top < 0 || top > pane.clientHeight - 50) pane.scrollTop += top - pane.clientHeight / 3;
}

export function insertLine(after, content) {
  area.focus({ preventScroll: true });
  moveTo(after, Infinity);
  type(`\n${content}`);
  reveal(after + 1);
}

// Unlike setRangeText, this can be undone.
function type(content) {
  document.execCommand("insertText", false, content);
}

export function showVerdicts(steps) {
  const worst = new Map();
  for (const step of steps) {
    if (worst.get(step.line)?.accepted ?? true) worst.set(step.line, step);
  }
  [...coloured.children].forEach((row, place) => {
    const verdict = worst.get(place + 1)?.verdict ?? "";
    if (row.className !== verdict) row.className = verdict;
  });
  const marks = shown.map((_, place) => {
    const { verdict = "", mark = "" } = worst.get(place + 1) ?? {};
    return `<div class="${verdict}">${mark}</div>`;
  });
  fill(byId("marks"), marks.join(""));
}

export function showChosen(step) {
  for (const row of coloured.querySelectorAll("[data-chosen]")) delete row.dataset.chosen;
  const row = step && coloured.children[step.line - 1];
  if (row) row.dataset.chosen = "";
}

// Only the lines between those that are unchanged at the start and at the end are made again.
function colour() {
  const lines = area.value.split("\n");
  const most = Math.min(lines.length, shown.length);
  let [first, last] = [0, 0];
  while (first < most && lines[first] === shown[first]) first += 1;
  while (last < most - first && lines.at(-1 - last) === shown.at(-1 - last)) last += 1;
  const rows = document.createDocumentFragment();
  for (const line of lines.slice(first, lines.length - last)) rows.append(rowFor(line));
  for (const row of [...coloured.children].slice(first, shown.length - last)) row.remove();
  coloured.insertBefore(rows, coloured.children[first] ?? null);
  if (lines.length !== shown.length) {
    byId("numbers").textContent = lines.map((_, place) => place + 1).join("\n");
  }
  shown = lines;
  area.scrollTo(0, 0);
}

function rowFor(line) {
  const row = document.createElement("div");
  let reached = 0;
  for (const found of line.matchAll(pattern)) {
    const kind = found[1] ? "remark" : found[2] ? "word" : "reason";
    row.append(line.slice(reached, found.index), span(kind, found[0]));
    reached = found.index + found[0].length;
  }
  row.append(line.slice(reached));
  return row;
}

function span(className, textContent) {
  return Object.assign(document.createElement("span"), { className, textContent });
}
