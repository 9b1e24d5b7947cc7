// The passing line that tells how an action ended.
import { byId } from "./shared/page.js";

const SHOWN_MILLISECONDS = 9000;

let timer;

/** `kind` is "note", "success" or "problem". */
export function tell(text, kind) {
  Object.assign(byId("message"), { textContent: text, hidden: false, className: `float ${kind}` });
  clearTimeout(timer);
  timer = setTimeout(dismiss, SHOWN_MILLISECONDS);
}

export const dismiss = () => (byId("message").hidden = true);
