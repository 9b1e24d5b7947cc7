// Draws a stroke, whose points are pixels of the input, on whatever space is shown.
import { viewport } from "./stage.js";

export function drawStroke(context, { radius, points }) {
  Object.assign(context, { lineWidth: 2 * radius * viewport.zoom, lineCap: "round", lineJoin: "round" });
  context.beginPath();
  for (const [x, y] of points) context.lineTo(...viewport.toScreen(viewport.space.fromInput([x + 0.5, y + 0.5])));
  if (points.length === 1) {
    const [x, y] = viewport.toScreen(viewport.space.fromInput(points[0]));
    context.lineTo(x, y); // A line of no length would not be drawn.
  }
  context.stroke();
}
