// Fetches, remembers and draws the tiles of one layer, or the still that stands in for them.
import { getImage } from "./api.js";
import { addressOf, on, setup } from "./session.js";

const MOST_CACHED = 256; // Each takes a megabyte.
const MOST_STILLS = 6; // Each takes eight.
const MOST_LOADING = 4; // Few, so that what a zoom has passed does not hold up where it ends.

const cache = new Map(); // From address to image, the least recently used first.
const loading = new Map();

function load(address) {
  if (cache.has(address) || loading.has(address)) return loading.get(address);
  const arrival = getImage(address).catch(() => null).then((image) => {
    loading.delete(address);
    cache.set(address, image);
    if (cache.size > MOST_CACHED) {
      const [oldest, its] = cache.entries().next().value;
      cache.delete(oldest);
      its?.close();
    }
  });
  loading.set(address, arrival);
  return arrival;
}

function cached(address) {
  const image = cache.get(address);
  if (cache.delete(address)) cache.set(address, image);
  return image;
}

on("open", () => {
  for (const image of cache.values()) image?.close();
  cache.clear();
});

const stills = new Map(); // From name to { arrival, image }, the least recently used first.

export function fetchStill(name, number) {
  const still = stills.get(name) ?? {};
  still.arrival ??= getImage(addressOf(`stills/${name}`, number)).catch(() => null).then((image) => (still.image = image));
  stills.delete(name);
  stills.set(name, still);
  if (stills.size > MOST_STILLS) {
    const [oldest, { arrival }] = stills.entries().next().value;
    stills.delete(oldest);
    arrival.then((image) => image?.close());
  }
  return still;
}

/** A whole canvas at about the screen's size. It is drawn as tiles are. */
export class Still {
  layer = "result";

  constructor(name, box) {
    Object.assign(this, { still: fetchStill(name), box });
  }

  fetchVisible() {
    return this.still.arrival;
  }

  draw(context, viewport) {
    const [{ image }, [x, y, width, height]] = [this.still, this.box];
    context.imageSmoothingQuality = "high";
    if (image) context.drawImage(image, ...viewport.toScreen([x, y]), width * viewport.zoom, height * viewport.zoom);
    return Boolean(image);
  }
}

export class Tiles {
  /** `size` is in the source's own pixels, of which there are `scale` for one of the space's.
   * The first of them lies at the corner of `box`. */
  constructor(layer, { name, size, scale = 1, patches = [], box = [0, 0] }) {
    Object.assign(this, { layer, name, size, scale, patches, box });
    this.topLevel = Math.max(Math.ceil(Math.log2(Math.max(...size) / setup.tileSide)), 0);
  }

  /** Resolves when every tile in sight has arrived. */
  fetchVisible(viewport) {
    return Promise.all(this.#visible(viewport).map((tile) => load(tile.address)));
  }

  /** Draws a coarser tile where one is missing, and calls `redraw` when more arrive. True if none is. */
  draw(context, viewport, redraw) {
    const request = ({ address }) => loading.size < MOST_LOADING && load(address)?.then(redraw);
    let complete = true;
    for (const tile of this.#visible(viewport)) {
      let source = tile;
      while (!cached(source.address) && source.level < this.topLevel) {
        source = this.#tile(source.level + 1, source.column >> 1, source.row >> 1);
      }
      if (cached(source.address)) this.#drawPart(context, viewport, source, tile);
      if (!cached(tile.address)) {
        complete = false;
        request(tile);
      }
    }
    request(this.#tile(this.topLevel, 0, 0));
    return complete;
  }

  #drawPart(context, viewport, source, { start, end }) {
    const image = cached(source.address);
    const inImage = (point) => [image.width, image.height].map((length, axis) =>
      (length * (point[axis] - source.start[axis])) / (source.end[axis] - source.start[axis]));
    const onScreen = (point) => viewport.toScreen(point.map((at, axis) => at / this.scale + this.box[axis])).map(Math.round);
    const box = (place) => {
      const [[left, top], [right, bottom]] = [place(start), place(end)];
      return [left, top, right - left, bottom - top];
    };
    context.imageSmoothingEnabled = viewport.zoom < 2 || this.scale < 1 || source.level > 0;
    context.drawImage(image, ...box(inImage), ...box(onScreen));
  }

  #visible(viewport) {
    const level = Math.min(Math.max(Math.floor(Math.log2(this.scale / viewport.zoom)), 0), this.topLevel);
    const span = setup.tileSide * 2 ** level;
    const [near, far] = [[0, 0], viewport.size].map((place) => viewport.fromScreen(place).map((at, axis) => at - this.box[axis]));
    const [columns, rows] = this.size.map((length, axis) => {
      const first = Math.max(Math.floor((near[axis] * this.scale) / span), 0);
      const beyond = Math.ceil(Math.min(far[axis] * this.scale, length) / span);
      return Array.from({ length: beyond - first }, (_, index) => first + index);
    });
    return rows.flatMap((row) => columns.map((column) => this.#tile(level, column, row)));
  }

  /** A tile is named after the last patch that touches it, so a retouch renews no other. */
  #tile(level, column, row) {
    const span = setup.tileSide * 2 ** level;
    const start = [column * span, row * span];
    const end = start.map((at, axis) => Math.min(at + span, this.size[axis]));
    const touches = ({ box }) => [0, 1].every((axis) => box[axis] < end[axis] && box[axis] + box[axis + 2] > start[axis]);
    const name = this.patches.findLast(touches)?.name ?? this.name;
    return { level, column, row, start, end, address: addressOf(`tiles/${this.layer}/${name}/${level}/${column}/${row}`) };
  }
}
