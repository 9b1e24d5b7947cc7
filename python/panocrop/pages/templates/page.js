// Helpers for every page. The editor imports this module; the other pages have it inlined.

export const byId = (id) => document.getElementById(id);
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

export function listNotes(list, notes) {
  const item = (textContent) => Object.assign(document.createElement("li"), { textContent });
  list.replaceChildren(...notes.map(item));
}

