// The coordinates of a picture on the stage: the input, a canvas that a mesh maps onto it, or the
// view straight down or up a sphere.

const NEWTON_STEPS = 8;

export class Space {
  /** `box` is the x, y, width and height that it covers. `mesh` has rows of [x, y] in the input, for
   * a regular grid on that box. Without one, it starts at `origin`, which is beyond an input that
   * was extended. */
  constructor(box, mesh = null, origin = [0, 0]) {
    Object.assign(this, { box, mesh, origin });
    this.home = box; // What is in sight when it fits the screen.
  }

  toInput([x, y]) {
    if (!this.mesh) return [x + this.origin[0], y + this.origin[1]];
    const [left, top, width, height] = this.box;
    const [column, across] = locate((x - left) / width, this.mesh[0].length);
    const [row, down] = locate((y - top) / height, this.mesh.length);
    const along = (corners) => between(corners[column], corners[column + 1], across);
    return between(along(this.mesh[row]), along(this.mesh[row + 1]), down);
  }

  fromInput([inputX, inputY]) {
    let [x, y] = [inputX - this.origin[0], inputY - this.origin[1]];
    for (let step = 0; this.mesh && step < NEWTON_STEPS; step++) {
      const [here, right, below] = [[x, y], [x + 1, y], [x, y + 1]].map((at) => this.toInput(at));
      const [a, b, c, d] = [right[0] - here[0], below[0] - here[0], right[1] - here[1], below[1] - here[1]];
      const [offX, offY] = [inputX - here[0], inputY - here[1]];
      x += (d * offX - b * offY) / (a * d - b * c);
      y += (a * offY - c * offX) / (a * d - b * c);
    }
    return [x, y];
  }

  /** Its pixels at `point` for one of a brush's radius. */
  magnification() {
    return 1;
  }

  /** Where a point of `other` lies in this space. */
  from(other, point) {
    return other === this ? point : this.fromInput(other.toInput(point));
  }
}

/** `pole` is "down" or "up", and `flat` is the sphere's own space. `PoleTile` has the same map. */
export class PoleSpace extends Space {
  constructor(flat, pole) {
    const [, , width, height] = flat.box;
    super([0, 0, height, height]);
    Object.assign(this, { flat, pole, width, height, focal: (2 * height) / Math.PI, ahead: pole === "down" ? -1 : 1 });
  }

  toInput(point) {
    const [across, down] = point.map((at) => at - this.height / 2);
    const depth = this.focal * Math.atan(Math.hypot(across, down) / this.focal);
    const x = this.width * (0.5 + Math.atan2(across, this.ahead * down) / (2 * Math.PI));
    return this.flat.toInput([x, this.pole === "down" ? this.height - depth : depth]);
  }

  fromInput(point) {
    const [x, y] = this.flat.fromInput(point);
    const radius = this.focal * Math.tan((this.pole === "down" ? this.height - y : y) / this.focal);
    const bearing = 2 * Math.PI * (x / this.width - 0.5);
    return [Math.sin(bearing), this.ahead * Math.cos(bearing)].map((share) => this.height / 2 + share * radius);
  }

  magnification(point) {
    return 1 + (Math.hypot(...point.map((at) => at - this.height / 2)) / this.focal) ** 2;
  }
}

/** The cell at `share` of the way along so many corners, and the place in it. Outside, the nearest. */
function locate(share, corners) {
  const cell = Math.min(Math.max(Math.floor(share * (corners - 1)), 0), corners - 2);
  return [cell, share * (corners - 1) - cell];
}

const between = (start, end, share) => start.map((at, axis) => at + share * (end[axis] - at));

/** The box around two boxes. */
export function around(a, b) {
  const start = [0, 1].map((axis) => Math.min(a[axis], b[axis]));
  return [...start, ...[0, 1].map((axis) => Math.max(a[axis] + a[axis + 2], b[axis] + b[axis + 2]) - start[axis])];
}
