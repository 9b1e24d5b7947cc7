// Saving the picture in hand, and leaving, which asks if work would be lost.
import { byId } from "./shared/page.js";
import { folder } from "./folder.js";
import { remark, tell } from "./message.js";
import { on, picture, report, save, session, setup } from "./session.js";
import { askingFirst } from "./taken.js";

const button = byId("save");
const label = setup.inPlace ? "Save over the original" : "Save";

button.textContent = label;
button.classList.toggle("primary", setup.inPlace);
button.onclick = async () => {
  Object.assign(button, { disabled: true, textContent: "Saving…" });
  const answer = await askingFirst((ifTaken) => save({ if_taken: ifTaken })).catch(report);
  Object.assign(button, { disabled: false, textContent: label });
  const next = setup.inPlace ? ". Close this page when you are done." : "";
  if (answer?.saved) tell([`Saved ${answer.saved}${next}`, ...answer.notes].join("\n"), "success");
};

on("open", () => remark(picture.notes));

addEventListener("beforeunload", (event) => {
  const states = folder.pictures.map((shown, number) => (picture && number === session.number ? session.state : shown));
  const wouldBeLost = ({ unsaved, unwritten }) => unsaved && (setup.inPlace || unwritten);
  if (states.some(wouldBeLost) && !session.ended) event.preventDefault();
});
