// Marks the filled places that may look wrong, and steps through them at full size.
import { byId } from "./shared/page.js";
import { on } from "./session.js";
import { addPainter, colour, redraw, stage, viewport } from "./stage.js";

const BRACKET = 0.22; // The length of a corner's arms, as a share of the side.
const FAINTEST = 0.3; // The opacity of the mark on a place that is hardly doubted.

let doubts = []; // On the canvas, the worst first.
let current = -1;

function describe() {
  const count = `${doubts.length || "No"} doubt${doubts.length === 1 ? "" : "s"}`;
  const doubt = doubts[current];
  byId("doubt").textContent = doubt
    ? `${current + 1} of ${count} · ${Math.round(100 * doubt.quality)}% likely to look right`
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

on("view", (view) => {
  if (!view.doubts) return;
  const place = String(doubts[current]?.box);
  doubts = view.doubts;
  current = doubts.findIndex(({ box }) => String(box) === place);
  describe();
});

addPainter((context) => {
  if (!stage.view.doubts || viewport.space !== stage.view.space) return;
  Object.assign(context, { shadowColor: "#000", shadowBlur: 3, lineWidth: 1.5 * devicePixelRatio });
  doubts.forEach(({ box: [x, y, width, height], quality }, index) => {
    if (index !== current && !viewport.fitted) return;
    const [across, down] = [width * viewport.zoom, height * viewport.zoom];
    context.globalAlpha = index === current ? 1 : Math.min(FAINTEST + 1 - quality, 1);
    context.strokeStyle = colour(index === current ? "accent" : "text");
    context.setLineDash([across, down].flatMap((side) => [BRACKET * side, (1 - 2 * BRACKET) * side, BRACKET * side, 0]));
    context.strokeRect(...viewport.toScreen([x, y]), across, down);
  });
});

byId("next-doubt").onclick = () => visit(current + 1);
byId("previous-doubt").onclick = () => visit(Math.max(current, 0) - 1);
