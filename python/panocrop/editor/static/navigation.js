// Panning and zooming, by pointer, wheel and keys.
import { byId } from "./shared/page.js";
import { arrowStep, isForControl } from "./keys.js";
import { addPainter, placeOf, redraw, stage, surface, track, viewport } from "./stage.js";

const ZOOM_STEP = Math.SQRT2;
const WHEEL_PER_DOUBLING = { plain: 400, pinch: 80 }; // A pinch arrives as a wheel with Ctrl held.
const PAN_STEP = 60;

let pointer; // Where it is, while it is over the picture.

function moving(move) {
  return (event) => {
    move(event);
    redraw();
  };
}

export const pans = (down) => down.button === 1 || (down.button === 0 && (stage.panning || stage.tool === "crop"));

surface.addEventListener("pointerdown", (down) => {
  if (!pans(down)) return;
  const held = viewport.fromScreen(placeOf(down));
  track(down, moving((move) => viewport.look(held, viewport.zoom, placeOf(move))));
});
surface.addEventListener("pointermove", (event) => (pointer = placeOf(event)));
surface.addEventListener("pointerleave", () => (pointer = undefined));

surface.ondblclick = moving((event) => {
  if (stage.tool !== "crop") return;
  if (viewport.fitted) viewport.zoomTo(Math.max(1, 2 * viewport.zoom), placeOf(event));
  else viewport.fit();
});

byId("stage").addEventListener("wheel", moving((event) => {
  event.preventDefault();
  const doublings = -event.deltaY / WHEEL_PER_DOUBLING[event.ctrlKey ? "pinch" : "plain"];
  viewport.zoomTo(viewport.zoom * 2 ** Math.max(Math.min(doublings, 0.5), -0.5), placeOf(event));
}), { passive: false });

surface.onkeydown = moving((event) => {
  const step = arrowStep(event, PAN_STEP * devicePixelRatio);
  if (step && !viewport.fitted) viewport.look(viewport.fromScreen(viewport.middle.map((at, axis) => at + step[axis])), viewport.zoom);
});

// The space bar pans with any tool, unless it is needed to press a button that has the focus.
// H hides all but the picture, for as long as it is held.
for (const type of ["keydown", "keyup", "blur"]) {
  addEventListener(type, moving((event) => {
    const isDown = type === "keydown" && !isForControl(event);
    if (event.key === " " || type === "blur") stage.panning = isDown && !event.target.matches("button, select");
    if (event.key?.toLowerCase() === "h" || type === "blur") stage.isBare = isDown && !event.ctrlKey && !event.metaKey;
    byId("stage").classList.toggle("bare", stage.isBare);
  }));
}

byId("zoom-in").onclick = moving(() => viewport.zoomTo(viewport.zoom * ZOOM_STEP, pointer));
byId("zoom-out").onclick = moving(() => viewport.zoomTo(viewport.zoom / ZOOM_STEP, pointer));
byId("actual").onclick = moving(() => viewport.zoomTo(1, pointer));
byId("fit").onclick = moving(() => viewport.fit());

addPainter(() => {
  byId("magnification").textContent = `${Math.round(100 * viewport.zoom)}%`;
  byId("stage").dataset.mode = pans({ button: 0 }) ? "pan" : "paint";
});
