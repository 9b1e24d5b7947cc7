// Marks the filled places that may look wrong, and steps through them at full size.
import { chance } from "./shared/cards.js";
import { byId } from "./shared/page.js";
import { on } from "./session.js";
import { addPainter, colour, redraw, stage, viewport } from "./stage.js";

const BRACKET = 0.22; // The length of a corner's arms, as a share of the side.

let doubts = []; // On the canvas, the worst first.
let current = -1;

function describe() {
  const count = doubts.length ? `${doubts.length} place${doubts.length === 1 ? "" : "s"} to check` : "Nothing to check";
  const doubt = doubts[current];
  byId("doubt").textContent = doubt
    ? `${current + 1} of ${count} · ${chance(doubt)}`
    : count;
  byId("previous-doubt").disabled = byId("next-doubt").disabled = doubts.length === 0;
  redraw();
}

function visit(index) {
  current = (index + doubts.length) % doubts.length;
  const [x, y, width, height] = doubts[current].box;
  // A small picture fits at more than 1:1, and is then enlarged further.
  const zoom = Math.max(1, Math.ceil(2 * viewport.fittingZoom));
  viewport.look(viewport.space.from(stage.view.space, [x + width / 2, y + height / 2]), zoom);
  describe();
}

on("leave", () => {
  [doubts, current] = [[], -1];
  describe();
});

on("view", (view) => {
  if (!view.doubts) return;
  const place = String(doubts[current]?.box);
  doubts = view.doubts;
  current = doubts.findIndex(({ box }) => String(box) === place);
  describe();
});

addPainter((context) => {
  if (!stage.view.doubts || viewport.space !== stage.view.space) return;
  doubts.forEach(({ box: [x, y, width, height] }, index) => {
    if (index !== current && !viewport.fitted) return;
    const [across, down] = [width * viewport.zoom, height * viewport.zoom];
    context.setLineDash([across, down].flatMap((side) => [BRACKET * side, (1 - 2 * BRACKET) * side, BRACKET * side, 0]));
    // Without the dark casing, a mark is lost on a busy picture or is taken for a flaw of the fill.
    for (const [strokeStyle, thickness] of [["#000a", 4], [colour("bad"), 2]]) {
      Object.assign(context, { strokeStyle, lineWidth: thickness * devicePixelRatio });
      context.strokeRect(...viewport.toScreen([x, y]), across, down);
    }
  });
});

byId("next-doubt").onclick = () => visit(current + 1);
byId("previous-doubt").onclick = () => visit(Math.max(current, 0) - 1);
