// The question before a file is replaced.
import { byId, listNotes } from "./shared/page.js";

const MOST_NAMES = 6;

/** Calls `write`, and again with the user's word if names are taken. Undefined if they cancel. */
export async function askingFirst(write) {
  const answer = await write("ask");
  if (!answer?.taken) return answer;
  const [dialog, others] = [byId("taken"), answer.taken.length - MOST_NAMES];
  listNotes(byId("taken-names"), [...answer.taken.slice(0, MOST_NAMES), ...(others > 0 ? [`and ${others} more`] : [])]);
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  return dialog.returnValue ? write(dialog.returnValue) : undefined;
}
