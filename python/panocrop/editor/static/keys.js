// Shortcuts. A key presses the button that names it in aria-keyshortcuts.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The offset of so many pixels that an arrow key asks for, or undefined for any other key. */
export const arrowStep = (event, length) => ARROWS[event.key]?.map((sign) => sign * length);

function shortcut(event) {
  const isLetter = /^[a-z]$/i.test(event.key); // With other keys, Shift only chooses the character.
  const control = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  const keys = [control && "Control", event.shiftKey && isLetter && "Shift", isLetter ? event.key.toLowerCase() : event.key];
  return keys.filter(Boolean).join("+");
}

addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]") || (event.altKey && /^[a-z0-9]$/i.test(event.key))) return;
  const button = document.querySelector(`[aria-keyshortcuts~="${CSS.escape(shortcut(event))}"]`);
  if (!button) return;
  event.preventDefault();
  button.click();
});

// A button that was clicked gives the focus back to the picture, where the space bar and arrows pan.
addEventListener("click", (event) => {
  if (event.detail && event.target.closest("button")) document.getElementById("canvas").focus();
});
