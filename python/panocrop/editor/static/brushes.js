// Choosing a tool, painting a stroke, and showing the marks that were painted.
import { byId } from "./shared/page.js";
import { pans } from "./navigation.js";
import { change, picture, session } from "./session.js";
import { addPainter, colour, placeOf, redraw, stage, surface, track, viewport } from "./stage.js";
import { drawStroke } from "./strokes.js";

const MARKS = ["avoid", "no_fill", "keep"]; // These stay in force, and show while one of them is chosen.
const ON_FILL = ["refill", "no_fill"]; // These act on filled pixels alone.
const OPACITY = 0.45;
const SIZE_STEP = 1.25;
const SPACING = 0.15; // Between a stroke's points, in radii. Less follows the hand more closely.

const buttons = [...document.querySelectorAll("[data-tool]")];
const size = byId("brush-size"); // A diameter on the screen, so that zooming in gives a finer brush.
const fresh = new Set(); // Strokes whose outcome is not shown yet.
let pointer = null;

const radius = () => Math.max(Math.round((size.value * devicePixelRatio) / 2 / viewport.zoom), 1);

function choose(chosen) {
  stage.tool = chosen.dataset.tool;
  for (const button of buttons) button.ariaPressed = button === chosen;
  byId("hint").textContent = chosen.title;
  byId("brush-dial").hidden = stage.tool === "crop";
  byId("ratio-dial").hidden = stage.tool !== "crop";
  redraw();
}

function extend(stroke, event) {
  const point = viewport.space.toInput(viewport.fromScreen(placeOf(event))).map(Math.floor);
  const last = stroke.points.at(-1);
  if (last && Math.hypot(point[0] - last[0], point[1] - last[1]) <= SPACING * stroke.radius) return;
  if (stroke.points.length === picture.maxPoints) stroke.points = stroke.points.filter((_, index) => index % 2 === 0);
  stroke.points.push(point);
}

surface.addEventListener("pointerdown", (down) => {
  if (down.button !== 0 || pans(down)) return;
  const stroke = { brush: stage.tool, radius: radius(), points: [] };
  fresh.add(stroke);
  stage.showsFill = ON_FILL.includes(stroke.brush);
  extend(stroke, down);
  redraw();
  track(down, (move) => extend(stroke, move), async () => {
    stage.showsFill = false;
    await change({ stroke });
    fresh.delete(stroke);
    redraw();
  });
});

for (const type of ["pointermove", "pointerleave"]) {
  surface.addEventListener(type, (event) => {
    pointer = type === "pointermove" ? placeOf(event) : null;
    if (stage.tool !== "crop") redraw();
  });
}

function drawRing(context) {
  context.beginPath();
  context.arc(...pointer, radius() * viewport.zoom, 0, 2 * Math.PI);
  for (const [strokeStyle, width] of [["#000a", 3], [colour(stage.tool), 1.5]]) {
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
  if (pointer && stage.tool !== "crop" && !stage.panning) drawRing(context);
  byId("brush-size-value").textContent = `${2 * radius()} px`;
});

function resize(factor) {
  size.value = size.value * factor + Math.sign(factor - 1);
  redraw();
}

for (const button of buttons) {
  const { tool } = button.dataset;
  button.style.setProperty("--colour", colour(tool === "crop" ? "accent" : tool));
  button.onclick = () => choose(button);
}
size.oninput = redraw;
byId("smaller").onclick = () => resize(1 / SIZE_STEP);
byId("larger").onclick = () => resize(SIZE_STEP);
choose(buttons[0]);
