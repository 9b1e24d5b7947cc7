// Helpers for every page. The editor imports this module; the other pages have it inlined.

export const byId = (id) => document.getElementById(id);
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

export function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

/** A new element. Any strings among its `children` stay text. */
export function make(tag, className = "", ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

export const listNotes = (list, notes) => list.replaceChildren(...notes.map((note) => make("li", "", note)));

