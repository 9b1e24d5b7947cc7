// Choosing a tool.
import { byId } from "./shared/page.js";
import { on, picture } from "./session.js";
import { colour, redraw, stage } from "./stage.js";

const buttons = [...document.querySelectorAll("[data-tool]")];

export const isPainting = () => !["crop", "level"].includes(stage.tool);

export function chooseTool(tool) {
  stage.tool = tool;
  for (const button of buttons) button.ariaPressed = button.dataset.tool === tool;
  byId("hint").textContent = buttons.find((button) => button.dataset.tool === tool).title;
  [byId("brush-dial").hidden, byId("ratio-dial").hidden] = [!isPainting(), isPainting()];
  byId("selection").hidden = byId("selection").inert = tool !== "select";
  redraw();
}

for (const button of buttons) {
  const { tool } = button.dataset;
  button.style.setProperty("--colour", colour(tool) || colour("accent"));
  button.onclick = () => chooseTool(tool);
}

// A click on the next picture must not paint on it.
on("open", () => {
  document.querySelector("[data-tool=level]").disabled = picture.projection !== "flat";
  chooseTool("crop");
});
