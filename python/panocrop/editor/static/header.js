// The bar at the top: the file's name, the figures, whether the view is exact, undo and redo.
import { byId, percent } from "./shared/page.js";
import { tell } from "./message.js";
import { on, picture, redo, session, undo } from "./session.js";

const STATUSES = {
  exact: "Exact",
  preview: "Preview",
  working: "Working",
  ended: "Ended",
};

let notes = []; // Each is told once, when it appears.

/** "Exact" promises that the screen shows what would be saved. */
export function showStatus(view, hasAllTiles) {
  let status = session.settled && hasAllTiles ? "exact" : "working";
  if (!view.exact) status = "preview";
  if (session.ended) status = "ended";
  if (document.body.dataset.status !== status) byId("status").textContent = STATUSES[status];
  document.body.dataset.status = status;
}

on("state", (state) => {
  byId("undo").disabled = !state.canUndo;
  byId("redo").disabled = !state.canRedo;
  document.title = `${state.unsaved ? "• " : ""}${picture.name} · panocrop`;
});

on("view", (view) => {
  byId("kept").textContent = percent(view.kept);
  byId("filled").textContent = percent(view.filled);
  byId("size").textContent = view.crop.slice(2).join(" × ");
  const news = view.notes?.filter((note) => !notes.includes(note));
  if (news?.length) tell(news.join("\n"), "note");
  notes = view.notes ?? notes;
});

byId("name").textContent = picture.name;
byId("undo").onclick = undo;
byId("redo").onclick = redo;
