// Which text is in the editor; saving it; and keeping what is unsaved through a reload.

import { call } from "./api.js";
import { byId, showTrouble } from "./dom.js";
import * as editor from "./editor.js";

const FIRST_EXAMPLE = "regret.proof";
let documents = [];
let current = null; // a document, with the text and version that the edits started from
let onOpen = null;

export const name = () => current.name;

export async function start(listed, whenOpened) {
  [documents, onOpen] = [listed, whenOpened];
  const menu = byId("documents");
  const library = Object.assign(document.createElement("optgroup"), { label: "Examples" });
  for (const each of documents) {
    (each.savable ? menu : library).append(new Option(each.title, each.name));
  }
  menu.append(library);
  menu.addEventListener("change", () => open(menu.value));
  byId("save").addEventListener("click", save);
  byId("download").addEventListener("click", download);
  byId("revert").addEventListener("click", () => {
    const question = "Discard your edits, and load the file as it is now?";
    if (!isEdited() || confirm(question)) open(current.name, { discard: true });
  });
  addEventListener("keydown", (event) => {
    if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      if (current?.savable) save();
    }
  });
  addEventListener("beforeunload", (event) => {
    if (hasUnsavedText()) event.preventDefault();
  });
  const known = (wanted) => documents.find((each) => each.name === wanted);
  const first = documents.find((each) => each.savable) ?? known(FIRST_EXAMPLE);
  await open((known(sessionStorage.getItem("document")) ?? first).name);
}

const isEdited = () => editor.text() !== current.text;
const draftKey = (each) => `draft ${each.name} ${each.title}`;

// The file's draft dies with the tab, even while an example is in the editor.
function hasUnsavedText() {
  if (current?.savable) return isEdited();
  return documents.some((each) => each.savable && sessionStorage.getItem(draftKey(each)));
}

export function keepDraft() {
  byId("saved").textContent = !isEdited() ? "" : current.savable ? "Not saved" : "Edited";
  try {
    const draft = JSON.stringify({ text: editor.text(), version: current.version });
    if (isEdited()) sessionStorage.setItem(draftKey(current), draft);
    else sessionStorage.removeItem(draftKey(current));
  } catch {
    byId("saved").textContent = "Not saved, and too large to survive a reload";
  }
}

async function open(wanted, { discard = false } = {}) {
  const chosen = documents.find((each) => each.name === wanted);
  const draft = discard ? null : JSON.parse(sessionStorage.getItem(draftKey(chosen)));
  let [found, trouble] = [{ text: null }, ""];
  try {
    found = await call("open", { document: wanted });
  } catch (error) {
    trouble = error.message;
  }
  if (found.text !== null || draft) {
    // A draft keeps the version that it started from, so saving it cannot undo a later change.
    const isBehind = draft && draft.version !== found.version && draft.text !== found.text;
    if (isBehind) trouble ||= "the file was changed elsewhere after you began to edit it";
    current = { ...chosen, text: found.text, version: (isBehind ? draft : found).version };
    editor.load((draft ?? found).text);
    sessionStorage.setItem("document", wanted);
    document.title = `${chosen.title}: proofcheck`;
    byId("save").hidden = !chosen.savable;
    keepDraft();
    onOpen();
  }
  if (current) byId("documents").value = current.name;
  showTrouble(trouble);
}

let saving = Promise.resolve();

// One at a time, or the second would take the first for a change made elsewhere.
function save() {
  const [saved, text] = [current, editor.text()];
  saving = saving.then(async () => {
    try {
      const { version } = await call("save", { document: saved.name, text, version: saved.version });
      Object.assign(saved, { text, version });
      keepDraft();
      byId("saved").textContent ||= "Saved";
      showTrouble("");
    } catch (error) {
      const advice = "; download your text to keep it, or revert to load the file";
      showTrouble(error.message + (error.status === 409 ? advice : ""));
    }
  });
}

function download() {
  const href = URL.createObjectURL(new Blob([editor.text()], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href, download: current.title }).click();
  URL.revokeObjectURL(href);
}
