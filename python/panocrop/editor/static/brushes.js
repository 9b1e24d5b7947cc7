// Painting a stroke, and showing the marks that were painted.
import { byId } from "./shared/page.js";
import { anchored } from "./edges.js";
import { tell } from "./message.js";
import { pans } from "./navigation.js";
import { selectingBrush } from "./selection.js";
import { amend, change, on, session, setup } from "./session.js";
import { addPainter, colour, placeOf, redraw, stage, surface, track, viewport } from "./stage.js";
import { drawStroke } from "./strokes.js";
import { isPainting } from "./tools.js";

const MARKS = ["avoid", "no_fill", "keep"]; // These stay in force, and show while one of them is chosen.
const ON_FILL = { refill: "Fill again", no_fill: "Never fill" }; // These act on filled pixels alone.
const MOSTLY = 0.5; // With more of such a stroke on the photograph, the user is told.
const OPACITY = 0.45;
const SIZE_STEP = 1.25;
const SPACING = 0.15; // Between a stroke's points, in radii. Less follows the hand more closely.

const size = byId("brush-size"); // A diameter on the screen, so that zooming in gives a finer brush.
const fresh = new Set(); // Strokes whose outcome is not shown yet.
let unjudged = null; // The last stroke, until it is known how much of it was idle.
let pointer = null;

const screenRadius = () => (size.value * devicePixelRatio) / 2;
const brushAt = (event) => (stage.tool === "select" ? selectingBrush(event) : stage.tool);

function radiusAt(place) {
  const magnification = viewport.zoom * viewport.space.magnification(viewport.fromScreen(place));
  return Math.max(Math.round(screenRadius() / magnification), 1);
}

surface.addEventListener("pointerdown", (down) => {
  if (down.button !== 0 || pans(down) || !isPainting() || !stage.view) return;
  const stroke = { brush: brushAt(down), radius: radiusAt(placeOf(down)), points: [], spherical: Boolean(viewport.space.pole) };
  let last = [Infinity, 0];
  const extend = (event) => {
    const place = placeOf(event);
    if (Math.hypot(place[0] - last[0], place[1] - last[1]) <= SPACING * screenRadius()) return;
    if (stroke.points.length === setup.maxPoints) stroke.points = stroke.points.filter((_, index) => index % 2 === 0);
    stroke.points.push(viewport.space.toInput(viewport.fromScreen((last = place))).map(Math.floor));
  };
  fresh.add(stroke);
  stage.showsFill = stroke.brush in ON_FILL;
  extend(down);
  redraw();
  track(down, extend, async () => {
    stage.showsFill = false;
    unjudged = stroke;
    // A mark may bend the picture anew, as a slider does.
    await change({ stroke, edges: MARKS.includes(stroke.brush) ? anchored(session.state.edges, stage.view) : null });
    fresh.delete(stroke);
    redraw();
  });
});

on("view", ({ idle }) => {
  if (idle === undefined) return;
  const stroke = unjudged;
  unjudged = null;
  if (!(idle > MOSTLY && stroke?.brush in ON_FILL)) return;
  const finding = idle === 1 ? "Nothing changed: that is part of the photograph" : "Most of that is part of the photograph and stayed as it is";
  const instead = { label: "Remove it instead", act: () => amend({ stroke: { ...stroke, brush: "remove" } }) };
  tell(`${finding}. ${ON_FILL[stroke.brush]} works only on filled pixels.`, "note", instead);
});

on("leave", () => {
  fresh.clear();
  unjudged = null;
});

for (const type of ["pointermove", "pointerleave"]) {
  surface.addEventListener(type, (event) => {
    pointer = type === "pointermove" ? event : null;
    if (isPainting()) redraw();
  });
}

function drawRing(context) {
  context.beginPath();
  context.arc(...placeOf(pointer), screenRadius(), 0, 2 * Math.PI);
  for (const [strokeStyle, width] of [["#000a", 3], [colour(brushAt(pointer)), 1.5]]) {
    Object.assign(context, { strokeStyle, lineWidth: width * devicePixelRatio, globalAlpha: 1 });
    context.stroke();
  }
}

addPainter((context) => {
  const isShown = ({ brush }) => MARKS.includes(brush) && MARKS.includes(stage.tool);
  for (const stroke of [...session.state.strokes.filter(isShown), ...fresh]) {
    Object.assign(context, { strokeStyle: colour(stroke.brush), globalAlpha: OPACITY });
    drawStroke(context, stroke);
  }
  if (pointer && isPainting() && !stage.panning) drawRing(context);
  byId("brush-size-value").textContent = `${2 * radiusAt(viewport.middle)} px`;
});

function resize(factor) {
  size.value = size.value * factor + Math.sign(factor - 1);
  redraw();
}

size.oninput = redraw;
byId("smaller").onclick = () => resize(1 / SIZE_STEP);
byId("larger").onclick = () => resize(SIZE_STEP);
