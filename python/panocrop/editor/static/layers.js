// Draws the picture: the result, the input, the filled pixels or the quality map. A sphere's result
// can also be seen straight down or up.
import { byId } from "./shared/page.js";
import { showStatus } from "./header.js";
import { on, picture, session, setup } from "./session.js";
import { PoleSpace, Space, around } from "./space.js";
import { addPainter, colour, redraw, stage, viewport } from "./stage.js";
import { drawStroke } from "./strokes.js";
import { Still, Tiles } from "./tiles.js";

const TINT = { layer: 0.55, guide: 0.25 }; // The opacity of the filled pixels' colour.

const buttons = [...document.querySelectorAll("[data-layer]")];
const poleButtons = [...document.querySelectorAll("[data-pole]")];
let input, inputSpace, poleSpaces;
let newest; // The view whose tiles are being fetched.

/** The space in which the chosen layer shows `view`, and its tiles from the bottom up. */
function sources({ canvas, space, still }) {
  if (still) return [space, new Still(still, canvas.box)];
  if (stage.layer === "input") return [inputSpace, input];
  if (stage.layer === "quality") return [inputSpace, input, new Tiles("quality", { name: canvas.name, size: picture.size })];
  const layers = stage.layer === "filled" || stage.showsFill ? ["result", "filled"] : ["result"];
  if (!stage.pole || canvas.mesh) return [space, ...layers.map((name) => new Tiles(name, canvas))];
  const square = { name: (canvas.patches.at(-1) ?? canvas).name, size: [canvas.size[1], canvas.size[1]], scale: canvas.scale };
  return [poleSpaces[stage.pole], ...layers.map((name) => new Tiles(`${name}-${stage.pole}`, square))];
}

/** A new view replaces the old only once its tiles are here, so the two are never mixed. */
async function present(view) {
  const { name, box, inner, mesh } = view.canvas;
  if (name === stage.view?.canvas.name) view.space = stage.view.space;
  else view.space = mesh ? new Space(box, mesh) : inputSpace;
  newest = view;
  if (!stage.view) viewport.show(view.space);
  await Promise.all(sources(view).slice(1).map((tiles) => tiles.fetchVisible(viewport)));
  if (newest !== view) return;
  stage.view = view;
  if (!stage.isTracking) view.space.home = around(inner, view.crop); // It must not move under the hand.
  choose(stage.layer, stage.pole);
}

function choose(layer, pole) {
  const turns = pole !== stage.pole;
  Object.assign(stage, { layer, pole });
  for (const button of buttons) button.ariaPressed = button.dataset.layer === layer;
  for (const button of poleButtons) button.ariaPressed = button.dataset.pole === pole;
  byId("legend").hidden = layer !== "quality";
  if (stage.view && turns) viewport.show(sources(stage.view)[0]);
  else if (stage.view) viewport.adapt(viewport.size, sources(stage.view)[0]);
  redraw();
}

const chooseLayer = (layer) => choose(layer, ["result", "filled"].includes(layer) ? stage.pole : "");

/** A preview is small. Seen from close by, it stands in only for the pixels that are made up. */
function drawKnownPixelsOnTop(context) {
  input.draw(context, viewport, redraw);
  context.globalCompositeOperation = "destination-out";
  for (const stroke of session.state.strokes) if (["remove", "select"].includes(stroke.brush)) drawStroke(context, stroke);
  context.globalCompositeOperation = "destination-over";
}

addPainter((context) => {
  const { view } = stage;
  const [space, ...stack] = sources(view);
  const isCoarse = !view.exact && !view.still && viewport.zoom > 2 * view.canvas.scale;
  if (stack[0] === input) {
    context.fillStyle = colour("line");
    context.fillRect(...viewport.toScreen([0, 0]), ...picture.size.map((length) => length * viewport.zoom));
  } else if (stage.layer === "result" && space === inputSpace && isCoarse) {
    drawKnownPixelsOnTop(context);
  }
  const complete = stack.map((tiles) => {
    if (tiles.layer.startsWith("filled")) {
      if (stage.isBare) return true;
      context.globalAlpha = stage.layer === "filled" ? TINT.layer : TINT.guide;
      context.globalCompositeOperation = "source-over";
    }
    return tiles.draw(context, viewport, redraw);
  });
  showStatus(view, complete.every(Boolean));
}, { isOverlay: false });

on("leave", () => (newest = stage.view = null));
on("open", () => {
  input = new Tiles("input", { name: "input", size: picture.size });
  inputSpace = new Space([0, 0, ...picture.size], null, picture.origin);
  poleSpaces = { down: new PoleSpace(inputSpace, "down"), up: new PoleSpace(inputSpace, "up") };
  byId("poles").hidden = byId("poles").inert = picture.projection !== "sphere";
  choose("result", "");
});
on("view", present);
on("progress", redraw);

const after = (all, current) => all[(all.indexOf(current) + 1) % all.length];
for (const button of buttons) button.onclick = () => chooseLayer(button.dataset.layer);
for (const button of poleButtons) button.onclick = () => choose("result", button.dataset.pole);
byId("next-layer").onclick = () => chooseLayer(after(buttons.map(({ dataset }) => dataset.layer), stage.layer));
byId("next-pole").onclick = () => choose("result", after(poleButtons.map(({ dataset }) => dataset.pole), stage.pole));
byId("legend").style.setProperty("--ramp", `linear-gradient(90deg, ${setup.ramp.join()})`);
