// Draws the picture: the result, the input, the filled pixels or the quality map.
import { byId } from "./shared/page.js";
import { showStatus } from "./header.js";
import { on, picture, session } from "./session.js";
import { Space } from "./space.js";
import { addPainter, colour, inputSpace, redraw, stage, viewport } from "./stage.js";
import { drawStroke } from "./strokes.js";
import { Tiles } from "./tiles.js";

const TINT = { layer: 0.55, guide: 0.25 }; // The opacity of the filled pixels' colour.

const buttons = [...document.querySelectorAll("[data-layer]")];
const input = new Tiles("input", { name: "input", size: picture.size });
let newest; // The view whose tiles are being fetched.

/** The space in which the chosen layer shows `view`, and its tiles from the bottom up. */
function sources({ canvas, space }) {
  if (stage.layer === "input") return [inputSpace, input];
  if (stage.layer === "quality") return [inputSpace, input, new Tiles("quality", { name: canvas.name, size: picture.size })];
  const layers = stage.layer === "filled" || stage.showsFill ? ["result", "filled"] : ["result"];
  return [space, ...layers.map((name) => new Tiles(name, canvas))];
}

/** A new view replaces the old only once its tiles are here, so the two are never mixed. */
async function present(view) {
  const { name, size, scale, mesh } = view.canvas;
  if (name === stage.view?.canvas.name) view.space = stage.view.space;
  else view.space = mesh ? new Space(size.map((length) => length / scale), mesh) : inputSpace;
  newest = view;
  await Promise.all(sources(view).slice(1).map((tiles) => tiles.fetchVisible(viewport)));
  if (newest !== view) return;
  stage.view = view;
  choose(stage.layer);
}

function choose(name) {
  stage.layer = name;
  for (const button of buttons) button.ariaPressed = button.dataset.layer === stage.layer;
  byId("legend").hidden = stage.layer !== "quality";
  const space = stage.view && sources(stage.view)[0];
  if (space && space !== viewport.space) viewport.adapt(viewport.size, space);
  redraw();
}

/** A preview is small. Seen from close by, it stands in only for the pixels that are made up. */
function drawKnownPixelsOnTop(context) {
  input.draw(context, viewport, redraw);
  context.globalCompositeOperation = "destination-out";
  for (const stroke of session.state.strokes) if (stroke.brush === "remove") drawStroke(context, stroke);
  context.globalCompositeOperation = "destination-over";
}

addPainter((context) => {
  const { view } = stage;
  const [space, ...stack] = sources(view);
  if (stack[0] === input) {
    context.fillStyle = colour("line");
    context.fillRect(...viewport.toScreen([0, 0]), ...picture.size.map((length) => length * viewport.zoom));
  } else if (stage.layer === "result" && !view.exact && space === inputSpace && viewport.zoom > 2 * view.canvas.scale) {
    drawKnownPixelsOnTop(context);
  }
  const complete = stack.map((tiles) => {
    if (tiles.layer === "filled") {
      context.globalAlpha = stage.layer === "filled" ? TINT.layer : TINT.guide;
      context.globalCompositeOperation = "source-over";
    }
    return tiles.draw(context, viewport, redraw);
  });
  showStatus(view, complete.every(Boolean));
});

on("view", present);
on("progress", redraw);
for (const button of buttons) button.onclick = () => choose(button.dataset.layer);
byId("next-layer").onclick = () => {
  const index = buttons.findIndex((button) => button.dataset.layer === stage.layer);
  choose(buttons[(index + 1) % buttons.length].dataset.layer);
};
byId("legend").style.setProperty("--ramp", `linear-gradient(90deg, ${picture.ramp.join()})`);
