// The passing line that tells how an action ended.
import { byId, make } from "./shared/page.js";

const SHOWN_MILLISECONDS = 12000;

let timer;

/** `kind` is "note", "success" or "problem". An `offer` is a button's `label`, and its `act`. */
export function tell(text, kind, offer) {
  const buttons = offer ? [Object.assign(make("button", "", offer.label), { onclick: offer.act })] : [];
  Object.assign(byId("message"), { hidden: false, className: `float ${kind}` }).replaceChildren(text, ...buttons);
  clearTimeout(timer);
  timer = setTimeout(dismiss, SHOWN_MILLISECONDS);
}

/** Tells notes, above any message that is still shown. */
export function remark(notes) {
  const earlier = byId("message").hidden ? [] : [...byId("message").childNodes];
  if (notes.length) tell(notes.join("\n"), "note");
  if (notes.length && earlier.length) byId("message").append("\n", ...earlier);
}

export const dismiss = () => (byId("message").hidden = true);
