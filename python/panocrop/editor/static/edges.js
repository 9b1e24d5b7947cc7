// The geometry of dragging a crop, which is a box of { left, top, right, bottom }.
import { clamp } from "./viewport.js";

const LEAST_SIDE = 16;
const AXES = [["left", "right"], ["top", "bottom"]];

/** `box` with its `sides` moved by `offset`, and true to an `aspect`. It can go `room` beyond a
 * picture of `size`, and sticks to that picture's rim within `snap`. */
export function dragged(box, sides, offset, { size, room, snap }, aspect) {
  const moved = { ...box };
  AXES.forEach(([near, far], axis) => {
    const [step, length] = [Math.round(offset[axis]), box[far] - box[near]];
    const [least, first, last] = [Math.min(LEAST_SIDE, length), -room[axis], size[axis] + room[axis]];
    const stuck = (at, ...rims) => rims.find((rim) => Math.abs(at - rim) < snap) ?? at;
    if (sides.includes(near) && sides.includes(far)) {
      place(moved, axis, stuck(box[near] + step, 0, size[axis] - length), length, first, last);
    } else if (sides.includes(near)) moved[near] = clamp(stuck(box[near] + step, 0), first, box[far] - least);
    else if (sides.includes(far)) moved[far] = clamp(stuck(box[far] + step, size[axis]), box[near] + least, last);
  });
  return aspect && sides.length < 4 ? withAspect(moved, sides, size, room, aspect) : moved;
}

/** The dragged edge sets the size. What lies opposite it stays, and the other two edges share the rest. */
function withAspect(box, sides, size, room, aspect) {
  const widthFor = [1, aspect]; // Turns a length along each axis into a width.
  const limits = AXES.map(([near, far], axis) => {
    const isDragged = sides.includes(near) || sides.includes(far);
    return (isDragged ? box[far] - box[near] : size[axis] + 2 * room[axis]) * widthFor[axis];
  });
  const fitted = { ...box };
  AXES.forEach(([near, far], axis) => {
    const length = Math.max(Math.round(Math.min(...limits) / widthFor[axis]), 1);
    const share = sides.includes(near) ? 1 : sides.includes(far) ? 0 : 0.5;
    // Those two edges leave the picture only as far as they had, or as they must.
    const beyond = Math.min(Math.max(length - size[axis], -box[near], box[far] - size[axis], 0), room[axis]);
    place(fitted, axis, Math.round(box[near] + share * (box[far] - box[near] - length)), length, -beyond, size[axis] + beyond);
  });
  return fitted;
}

function place(box, axis, start, length, first, last) {
  const [near, far] = AXES[axis];
  box[near] = clamp(start, first, last - length);
  box[far] = box[near] + length;
}

/** The moved `edges` of a view, each as the point of the input in its middle. Those outlast a slider. */
export function anchored(edges, { crop: [x, y, width, height], space }) {
  const anchor = ([side, at]) => {
    const point = AXES[0].includes(side) ? [at, y + height / 2] : [x + width / 2, at];
    return [side, Array.isArray(at) ? at : space.toInput(point).map(Math.round)];
  };
  return Object.fromEntries(Object.entries(edges).map(anchor));
}
