// The bar at the top: the figures, whether the view is exact, undo and redo.
import { byId, percent } from "./shared/page.js";
import { remark } from "./message.js";
import { on, redo, session, undo } from "./session.js";

const STATUSES = {
  opening: "Opening",
  exact: "Exact",
  preview: "Preview",
  working: "Working",
  ended: "Ended",
};

let notes = []; // Each is told once, when it appears.

/** "Exact" promises that the screen shows what would be saved. */
export function showStatus(view, hasAllTiles) {
  let status = session.settled && hasAllTiles ? "exact" : "working";
  if (!view?.exact) status = view ? "preview" : "opening";
  if (session.ended) status = "ended";
  if (document.body.dataset.status !== status) byId("status").textContent = STATUSES[status];
  document.body.dataset.status = status;
}

on("leave", () => {
  notes = [];
  for (const id of ["kept", "filled", "size"]) byId(id).textContent = "";
  showStatus(null);
});

on("state", (state) => {
  byId("undo").disabled = !state.canUndo;
  byId("redo").disabled = !state.canRedo;
});

on("view", (view) => {
  byId("kept").textContent = percent(view.kept);
  byId("filled").textContent = percent(view.filled);
  byId("size").textContent = view.crop.slice(2).join(" × ");
  remark(view.notes?.filter((note) => !notes.includes(note)) ?? []);
  notes = view.notes ?? notes;
});

byId("undo").onclick = undo;
byId("redo").onclick = redo;
