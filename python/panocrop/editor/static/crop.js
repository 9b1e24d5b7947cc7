// Draws the crop, and lets its edges be dragged. The picture under it does not change, so the frame
// follows the pointer at once and only the figures come from the server.
import { byId } from "./shared/page.js";
import { dragged } from "./edges.js";
import { arrowStep } from "./keys.js";
import { change, drag, on, picture, session } from "./session.js";
import { addPainter, colour, placeOf, redraw, stage, surface, track, viewport } from "./stage.js";
import { clamp } from "./viewport.js";

const SHADE = { deep: 0.72, light: 0.35 };
const SNAP = 7; // In CSS pixels. An edge so near the picture's rim sticks to it.
const POINTS_PER_SIDE = 24; // Of the outline, which is curved where a warp is seen on the input.

const handles = [...document.querySelectorAll("[data-sides]")];
const sidesOf = (handle) => handle.dataset.sides.split(" ");
let held = null; // The box under the hand, until the server has answered.

function currentBox() {
  const [left, top, width, height] = stage.view.crop;
  return held ?? { left, top, right: left + width, bottom: top + height };
}

/** Moves the `sides` of `box`, and returns the change that says so. */
function move(box, sides, offset, snap = 0) {
  const { inner, room } = stage.view.canvas;
  const { settings: { aspect }, edges } = session.state;
  held = dragged(box, sides, offset, { size: inner.slice(2), room, snap }, aspect);
  redraw();
  return { edges: aspect ? held : { ...edges, ...Object.fromEntries(sides.map((side) => [side, held[side]])) } };
}

/** Beyond the canvas there is more to fill, which waits until the edge is let go. */
function isOnCanvas({ left, top, right, bottom }) {
  const [x, y, width, height] = stage.view.canvas.box;
  return left >= x && top >= y && right <= x + width && bottom <= y + height;
}

async function letGo(what) {
  const box = held;
  await change(what);
  if (held === box) held = null;
  redraw();
}

for (const handle of handles) {
  const sides = sidesOf(handle);
  handle.onpointerdown = (down) => {
    if (down.button !== 0) return;
    const [box, start] = [currentBox(), viewport.fromScreen(placeOf(down))];
    let last;
    const follow = (event) => {
      const offset = viewport.fromScreen(placeOf(event)).map((at, axis) => at - start[axis]);
      if (!last && !offset.some(Boolean)) return;
      last = move(box, sides, offset, (SNAP * devicePixelRatio) / viewport.zoom);
      if (isOnCanvas(held)) drag(last);
    };
    stage.showsFill = true;
    redraw();
    track(down, follow, () => {
      stage.showsFill = false;
      redraw();
      if (last) letGo(last);
      if (last) surface.focus(); // The arrows step on. A click leaves them to the edge.
    });
  };
  handle.onkeydown = (event) => {
    const step = arrowStep(event, event.shiftKey ? 10 : 1);
    if (step) letGo(move(currentBox(), sides, step));
  };
  handle.ondblclick = () => {
    const { settings, edges } = session.state;
    const others = Object.entries(edges).filter(([side]) => !sides.includes(side));
    change({ edges: settings.aspect ? {} : Object.fromEntries(others) });
  };
}

function outline({ left, top, right, bottom }) {
  const corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
  const path = new Path2D();
  corners.forEach((corner, index) => {
    const next = corners[(index + 1) % 4];
    for (let step = 0; step < POINTS_PER_SIDE; step++) {
      const point = corner.map((at, axis) => at + ((next[axis] - at) * step) / POINTS_PER_SIDE);
      path.lineTo(...viewport.toScreen(viewport.space.from(stage.view.space, point)));
    }
  });
  path.closePath();
  return path;
}

/** Each handle spans the part of its edge that is in sight. */
function placeHandles(box) {
  byId("handles").hidden = stage.tool !== "crop" || stage.panning || viewport.space !== stage.view.space;
  const [near, far] = [[box.left, box.top], [box.right, box.bottom]].map(viewport.toScreen);
  for (const handle of handles) {
    const sides = sidesOf(handle);
    [["left", "right", "width"], ["top", "bottom", "height"]].forEach(([first, second, length], axis) => {
      let span = [near[axis], far[axis]].map((at) => clamp(at, 0, viewport.size[axis]));
      if (sides.length === 4) span = Array(2).fill((span[0] + span[1]) / 2);
      else if (sides.includes(first)) span = Array(2).fill(near[axis]);
      else if (sides.includes(second)) span = Array(2).fill(far[axis]);
      handle.style[first] = `${span[0] / devicePixelRatio}px`;
      handle.style[length] = `calc(${(span[1] - span[0]) / devicePixelRatio}px + 20px)`;
    });
  }
}

// The line and the shade lie outside the crop, and cover no pixel that is saved.
addPainter((context) => {
  const box = currentBox();
  placeHandles(box);
  if (viewport.space.pole) return;
  const [line, outside] = [outline(box), new Path2D()];
  outside.rect(0, 0, ...viewport.size);
  outside.addPath(line);
  context.clip(outside, "evenodd");
  // What lies outside must be seen to drag an edge over it, to paint it or to compare it.
  context.globalAlpha = held || stage.tool !== "crop" || stage.layer !== "result" ? SHADE.light : SHADE.deep;
  if (stage.isBare) context.globalAlpha = 1;
  context.fillStyle = colour("ground");
  context.fillRect(0, 0, ...viewport.size);
  Object.assign(context, { globalAlpha: 1, strokeStyle: colour("accent"), lineWidth: 2.5 * devicePixelRatio });
  if (!stage.isBare) context.stroke(line);
}, { isOverlay: false });

on("leave", () => {
  held = null;
  byId("handles").hidden = true;
});

on("state", ({ settings: { aspect }, edges }) => {
  for (const handle of handles) {
    const sides = sidesOf(handle);
    // A full circle keeps its width, and with a ratio then also its height.
    const isFixed = picture.projection !== "flat" && (aspect || sides.includes("left") || sides.includes("right"));
    handle.hidden = sides.length === 4 ? !aspect : isFixed;
    handle.classList.toggle("moved", sides.every((side) => side in edges));
  }
  byId("release").disabled = Object.keys(edges).length === 0;
});

byId("release").onclick = () => change({ edges: {} });
