// Changing the page in place, so that focus, scrolling and a slider's drag all survive.

export const byId = (id) => document.getElementById(id);

// The markup is the server's, which has escaped all that a user wrote.
export function fill(element, markup, isLeftAlone = () => false) {
  const template = document.createElement("template");
  template.innerHTML = markup;
  patchChildren(element, template.content, isLeftAlone);
}

function patchChildren(old, fresh, isLeftAlone) {
  const [olds, news] = [[...old.childNodes], [...fresh.childNodes]];
  news.forEach((node, place) => {
    if (place < olds.length) patch(olds[place], node, isLeftAlone);
    else old.append(node);
  });
  for (const node of olds.slice(news.length)) node.remove();
}

function patch(old, fresh, isLeftAlone) {
  if (isLeftAlone(old) || old.isEqualNode(fresh)) return;
  if (old.nodeName !== fresh.nodeName || !(old instanceof HTMLElement)) {
    old.replaceWith(fresh);
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const chosen = fresh.value;
  patchChildren(old, fresh, isLeftAlone);
  if (old.matches("input, select")) old.value = chosen;
}

export function showTrouble(message) {
  byId("trouble").textContent = message && `${message[0].toUpperCase()}${message.slice(1)}.`;
  byId("trouble").hidden = !message;
}
