// The selection: it is built up stroke by stroke, with a source if the user paints one, and then
// removed in one go. Its strokes are edits like any other, so undo and a reload keep them.
import { byId } from "./shared/page.js";
import { change, on, session } from "./session.js";
import { addPainter, colour, redraw, stage, viewport } from "./stage.js";
import { drawStroke } from "./strokes.js";

const OPACITY = 0.45;

const buttons = [...document.querySelectorAll("[data-selecting]")];
const scratch = new OffscreenCanvas(1, 1);
let mode = "select";

export const selectingBrush = ({ altKey }) => (altKey ? "deselect" : mode);

/** The strokes since the last selection was removed. */
function pending() {
  const { strokes } = session.state;
  const since = strokes.slice(strokes.findLastIndex(({ points }) => points.length === 0) + 1);
  return since.filter(({ brush }) => buttons.some(({ dataset }) => dataset.selecting === brush));
}

function choose(chosen) {
  mode = chosen;
  for (const button of buttons) button.ariaPressed = button.dataset.selecting === mode;
  redraw();
}

addPainter((context) => {
  const strokes = stage.tool === "select" ? pending() : [];
  for (const layer of strokes.length ? ["source", "select"] : []) {
    [scratch.width, scratch.height] = viewport.size;
    const paint = Object.assign(scratch.getContext("2d"), { strokeStyle: colour(layer) });
    for (const stroke of strokes.filter(({ brush }) => brush === layer || brush === "deselect")) {
      paint.globalCompositeOperation = stroke.brush === layer ? "source-over" : "destination-out";
      drawStroke(paint, stroke);
    }
    context.globalAlpha = OPACITY;
    context.drawImage(scratch, 0, 0);
  }
});

on("state", () => {
  byId("remove-selection").disabled = !pending().some(({ brush }) => brush === "select");
  byId("deselect").disabled = pending().length === 0;
  redraw();
});
on("open", () => choose("select"));

const finishing = (what) => () => {
  choose("select");
  change(what);
};
for (const button of buttons) button.onclick = () => choose(button.dataset.selecting);
byId("remove-selection").onclick = finishing({ stroke: { brush: "remove", radius: 1, points: [] } });
byId("deselect").onclick = finishing({ deselect: true });
