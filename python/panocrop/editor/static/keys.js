// Shortcuts. A key presses the button that names it in aria-keyshortcuts, unless that is inert.
import { stage, surface } from "./stage.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The offset of so many pixels that an arrow key asks for, or undefined for any other key. */
export const arrowStep = (event, length) => ARROWS[event.key]?.map((sign) => sign * length);

/** Whether a key belongs to a dialog, or to the control that has the focus. */
export function isForControl({ key, target, ctrlKey, metaKey }) {
  if (document.querySelector("dialog[open]")) return true;
  if (target.matches("[type=text]")) return !(ctrlKey || metaKey) || "yz".includes(key.toLowerCase());
  if (key === "Enter") return target.matches("button, select");
  return (key in ARROWS || key.startsWith("Page")) && target.matches("input, select, [data-sides]");
}

function shortcut(event) {
  const isLetter = /^[a-z]$/i.test(event.key); // With other keys, Shift only chooses the character.
  const control = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  const keys = [control && "Control", event.shiftKey && isLetter && "Shift", isLetter ? event.key.toLowerCase() : event.key];
  return keys.filter(Boolean).join("+");
}

addEventListener("keydown", (event) => {
  if (isForControl(event) || stage.isTracking || (event.altKey && /^[a-z0-9]$/i.test(event.key))) return;
  const named = document.querySelectorAll(`[aria-keyshortcuts~="${CSS.escape(shortcut(event))}"]`);
  const button = [...named].find((one) => !one.closest("[inert]"));
  if (!button) return;
  event.preventDefault();
  button.click();
});

// A control that was clicked gives the focus back to the picture, for the space bar and the arrows.
addEventListener("click", ({ detail, target }) => {
  if (!detail || !target.closest("button, [type=range], .card") || target.closest("dialog")) return;
  document.activeElement.blur();
  surface.focus();
});
