// The surface that the picture is drawn on. Other modules add what is drawn, from the bottom up.
import { byId } from "./shared/page.js";
import { picture } from "./session.js";
import { Space } from "./space.js";
import { Viewport } from "./viewport.js";

export const surface = byId("canvas");
export const inputSpace = new Space(picture.size, null, picture.origin);
export const viewport = new Viewport(inputSpace);

export const stage = {
  view: null, // The result that is shown, with the `space` of its canvas.
  layer: "result",
  tool: "crop",
  showsFill: false, // Whether the filled pixels are tinted, as a guide to the hand.
  panning: false, // Whether the space bar is down.
};

const painters = [];
let requested = false;

export const addPainter = (painter) => painters.push(painter);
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
  listen("pointermove", move);
  listen("lostpointercapture", () => {
    listening.abort();
    end();
  });
}

function draw() {
  requested = false;
  const context = surface.getContext("2d");
  context.reset();
  for (const painter of stage.view ? painters : []) {
    context.save();
    painter(context);
    context.restore();
  }
}

new ResizeObserver(([{ contentRect, devicePixelContentBoxSize: [exact] = [] }]) => {
  const estimate = [contentRect.width, contentRect.height].map((length) => Math.round(length * devicePixelRatio));
  // Only the browser knows which way it rounded, but it does not always tell the truth about that.
  const size = exact && Math.abs(exact.inlineSize - estimate[0]) <= 1 ? [exact.inlineSize, exact.blockSize] : estimate;
  [surface.width, surface.height] = size;
  viewport.adapt(size, viewport.space);
  draw();
}).observe(surface);
