// The geometry of dragging a crop, which is a box of { left, top, right, bottom }.
import { clamp } from "./viewport.js";

const LEAST_SIDE = 16;
const AXES = [["left", "right"], ["top", "bottom"]];

/** `box` with its `sides` moved by `offset`, inside a space of `size`, and true to an `aspect`. */
export function dragged(box, sides, offset, size, aspect) {
  const moved = { ...box };
  AXES.forEach(([near, far], axis) => {
    const [step, least] = [Math.round(offset[axis]), Math.min(LEAST_SIDE, box[far] - box[near])];
    if (sides.includes(near) && sides.includes(far)) place(moved, axis, box[near] + step, box[far] - box[near], size);
    else if (sides.includes(near)) moved[near] = clamp(box[near] + step, 0, box[far] - least);
    else if (sides.includes(far)) moved[far] = clamp(box[far] + step, box[near] + least, size[axis]);
  });
  return aspect && sides.length < 4 ? withAspect(moved, sides, size, aspect) : moved;
}

/** The dragged edge sets the size. What lies opposite it stays, and the other two edges share the rest. */
function withAspect(box, sides, size, aspect) {
  const widthFor = [1, aspect]; // Turns a length along each axis into a width.
  const limits = AXES.map(([near, far], axis) => {
    const isDragged = sides.includes(near) || sides.includes(far);
    return (isDragged ? box[far] - box[near] : size[axis]) * widthFor[axis];
  });
  const fitted = { ...box };
  AXES.forEach(([near, far], axis) => {
    const length = Math.max(Math.round(Math.min(...limits) / widthFor[axis]), 1);
    const share = sides.includes(near) ? 1 : sides.includes(far) ? 0 : 0.5;
    place(fitted, axis, Math.round(box[near] + share * (box[far] - box[near] - length)), length, size);
  });
  return fitted;
}

function place(box, axis, start, length, size) {
  const [near, far] = AXES[axis];
  box[near] = clamp(start, 0, size[axis] - length);
  box[far] = box[near] + length;
}
