// The coordinates of a picture on the stage: the input, or a canvas that a mesh maps onto it.

const NEWTON_STEPS = 8;

export class Space {
  /** `mesh` has rows of [x, y] in the input, for a regular grid on this space. Without one, its
   * corner lies at `origin`, which is beyond an input that was extended. */
  constructor([width, height], mesh = null, origin = [0, 0]) {
    Object.assign(this, { width, height, mesh, origin });
  }

  toInput([x, y]) {
    if (!this.mesh) return [x + this.origin[0], y + this.origin[1]];
    const [column, across] = locate(x / this.width, this.mesh[0].length);
    const [row, down] = locate(y / this.height, this.mesh.length);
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

  /** Where a point of `other` lies in this space. */
  from(other, point) {
    return other === this ? point : this.fromInput(other.toInput(point));
  }
}

/** The cell at `share` of the way along so many corners, and the place in it. Outside, the nearest. */
function locate(share, corners) {
  const cell = Math.min(Math.max(Math.floor(share * (corners - 1)), 0), corners - 2);
  return [cell, share * (corners - 1) - cell];
}

const between = (start, end, share) => start.map((at, axis) => at + share * (end[axis] - at));
