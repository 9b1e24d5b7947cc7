// Draws a stroke, whose points are pixels of the input, on whatever space is shown.
import { viewport } from "./stage.js";

/** One that was painted at a pole has another shape in the flat view, and is left out there. */
export function drawStroke(context, { radius, points, spherical }) {
  const { space, zoom } = viewport;
  if (points.length === 0 || Boolean(spherical) !== Boolean(space.pole)) return;
  const places = points.map(([x, y]) => space.fromInput([x + 0.5, y + 0.5]));
  Object.assign(context, { lineWidth: 2 * radius * zoom * space.magnification(places[0]), lineCap: "round", lineJoin: "round" });
  context.beginPath();
  for (const place of places) context.lineTo(...viewport.toScreen(place));
  if (points.length === 1) context.lineTo(...viewport.toScreen(places[0]).map((at) => at + 0.1)); // A line of no length is not drawn.
  context.stroke();
}
