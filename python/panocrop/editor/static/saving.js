// Saving, which asks before it replaces a file, and leaving, which asks if work is unsaved.
import { byId, listNotes } from "./shared/page.js";
import { tell } from "./message.js";
import { report, send, session } from "./session.js";

const [button, dialog] = [byId("save"), byId("taken")];

async function save(ifTaken) {
  Object.assign(button, { disabled: true, textContent: "Saving…" });
  const answer = await send("save", { if_taken: ifTaken }).catch(report);
  Object.assign(button, { disabled: false, textContent: "Save" });
  if (answer?.saved) tell([`Saved ${answer.saved.join(" and ")}`, ...answer.notes].join("\n"), "success");
  if (answer?.taken) {
    listNotes(byId("taken-names"), answer.taken);
    dialog.returnValue = "";
    dialog.showModal();
  }
}

button.onclick = () => save("ask");
dialog.onclose = () => dialog.returnValue && save(dialog.returnValue);
addEventListener("beforeunload", (event) => {
  if (session.state.unsaved && !session.ended) event.preventDefault();
});
