// The surface that the picture is drawn on. Other modules add what is drawn, from the bottom up.
import { byId } from "./shared/page.js";
import { Space } from "./space.js";
import { Viewport } from "./viewport.js";

export const surface = byId("canvas");
export const viewport = new Viewport(new Space([0, 0, 1, 1]));

export const stage = {
  view: null, // The result that is shown, with the `space` of its canvas.
  layer: "result",
  pole: "", // Or "down" or "up", on a sphere.
  tool: "crop",
  showsFill: false, // Whether the filled pixels are tinted, as a guide to the hand.
  panning: false, // Whether the space bar is down.
  isBare: false, // Whether the key is down that hides all but the picture.
  isTracking: false, // Whether the hand is in the middle of a drag.
};

const painters = [];
let requested = false;

export const addPainter = (paint, { isOverlay = true } = {}) => painters.push({ paint, isOverlay });
export const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

export function redraw() {
  if (requested) return;
  requested = true;
  requestAnimationFrame(draw);
}

/** Where a pointer's event is on the surface, in the device's pixels. */
export function placeOf({ clientX, clientY }) {
  const { left, top } = surface.getBoundingClientRect();
  return [(clientX - left) * devicePixelRatio, (clientY - top) * devicePixelRatio];
}

/** Calls `move` for each move of the pointer that went `down`, and `end` when it lets go. */
export function track(down, move, end = () => {}) {
  const [target, listening] = [down.currentTarget, new AbortController()];
  const listen = (type, listener) => target.addEventListener(
    type, (event) => event.pointerId === down.pointerId && listener(event), { signal: listening.signal });
  target.setPointerCapture(down.pointerId);
  stage.isTracking = true;
  listen("pointermove", move);
  listen("lostpointercapture", () => {
    listening.abort();
    stage.isTracking = false;
    end();
  });
}

function draw() {
  requested = false;
  if (!stage.view) return; // The last picture stays for a moment, so that stepping does not flicker.
  const context = surface.getContext("2d");
  context.reset();
  for (const { paint } of painters.filter(({ isOverlay }) => !(isOverlay && stage.isBare))) {
    context.save();
    context.beginPath();
    paint(context);
    context.restore();
  }
}

new ResizeObserver(([{ contentRect, devicePixelContentBoxSize: [exact] = [] }]) => {
  if (contentRect.width === 0) return; // The grid is shown in its place.
  const estimate = [contentRect.width, contentRect.height].map((length) => Math.round(length * devicePixelRatio));
  // Only the browser knows which way it rounded, but it does not always tell the truth about that.
  const size = exact && Math.abs(exact.inlineSize - estimate[0]) <= 1 ? [exact.inlineSize, exact.blockSize] : estimate;
  [surface.width, surface.height] = size;
  viewport.adapt(size, viewport.space);
  draw();
}).observe(surface);
