// Levelling by a line that is drawn along the horizon or an upright, and the grid to judge it by.
import { byId } from "./shared/page.js";
import { changeSettings } from "./dials.js";
import { pans } from "./navigation.js";
import { addPainter, colour, placeOf, redraw, stage, surface, track, viewport } from "./stage.js";

const CELL = 48; // In CSS pixels, as is the next.
const SHORTEST = 20;

let line = null; // Its two ends on the screen, while it is drawn.

/** The anticlockwise turn in degrees that makes the line level or upright, whichever is nearer. */
function turnFor([from, to]) {
  const degrees = (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
  return degrees - 90 * Math.round(degrees / 90);
}

surface.addEventListener("pointerdown", (down) => {
  if (stage.tool !== "level" || down.button !== 0 || pans(down) || !stage.view) return;
  line = [placeOf(down), placeOf(down)];
  const follow = (move) => {
    line[1] = placeOf(move);
    redraw();
  };
  track(down, follow, () => {
    const isLine = Math.hypot(line[1][0] - line[0][0], line[1][1] - line[0][1]) > SHORTEST * devicePixelRatio;
    const shown = viewport.space === stage.view.space ? stage.view.angle ?? 0 : 0; // The input is not turned.
    if (isLine) changeSettings({ rotate: Math.round(100 * (shown + turnFor(line))) / 100, straighten: false });
    line = null;
    redraw();
  });
});

function drawGrid(context) {
  const [x, y, width, height] = stage.view.crop;
  const [near, far] = [[x, y], [x + width, y + height]].map(viewport.toScreen);
  const [cell, thickness] = [Math.round(CELL * devicePixelRatio), Math.round(devicePixelRatio)];
  context.rect(...near, far[0] - near[0], far[1] - near[1]);
  context.clip();
  for (const [fillStyle, shift] of [["#0004", thickness], ["#fff7", 0]]) {
    context.fillStyle = fillStyle;
    for (let at = shift; at < viewport.size[0]; at += cell) context.fillRect(at, 0, thickness, viewport.size[1]);
    for (let at = shift; at < viewport.size[1]; at += cell) context.fillRect(0, at, viewport.size[0], thickness);
  }
}

addPainter((context) => (stage.tool === "level" || byId("rotate").matches(":active")) && drawGrid(context));
addPainter((context) => {
  for (const end of line ?? []) context.lineTo(...end);
  for (const [strokeStyle, width] of [["#000a", 4], [colour("accent"), 2]]) {
    Object.assign(context, { strokeStyle, lineWidth: width * devicePixelRatio });
    context.stroke();
  }
});
for (const type of ["pointerdown", "pointerup"]) byId("rotate").addEventListener(type, redraw);
