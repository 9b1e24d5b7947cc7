// The controls for the settings: the ratio, the threshold, the warp and the angle.
import { boldness } from "./shared/cards.js";
import { byId } from "./shared/page.js";
import { anchored } from "./edges.js";
import { tell } from "./message.js";
import { change, drag, on, picture, session } from "./session.js";
import { stage, surface } from "./stage.js";

const RATIOS = ["1:1", "4:3", "3:2", "16:9", "2:1", "2.39:1", "3:1", "4:1", "4:5", "2:3", "9:16"];
const LARGEST_TERM = 20; // Another ratio is shown in whole numbers, if the second is no larger.

const threshold = ({ min_quality }) => min_quality ?? picture.usualThreshold;
const ratioOf = (text) => text.split(":").reduce((width, height) => width / height);
let stops = []; // From safer to keeping more.

function ratioText(aspect) {
  const terms = Array.from({ length: LARGEST_TERM }, (_, index) => `${Math.round(aspect * (index + 1))}:${index + 1}`);
  return [...RATIOS, ...terms].find((text) => Math.abs(ratioOf(text) - aspect) < 1e-9) ?? `${Number(aspect.toFixed(3))}:1`;
}

/** The change to these settings. The edges that were moved stay where they are on the picture. */
const withEdges = (settings) => ({ settings, edges: stage.view && anchored(session.state.edges, stage.view) });
export const changeSettings = (settings) => change(withEdges(settings));

// For each slider: the settings that a position stands for, the position of settings, and its label.
const SLIDERS = {
  threshold: {
    settings: (position) => ({ min_quality: stops[position] }),
    position: (settings) => stops.indexOf(threshold(settings)),
    label: (position) => boldness(stops[position], picture.usualThreshold),
  },
  warp: {
    settings: (warp) => ({ warp }),
    position: ({ warp }) => warp,
    label: (warp) => warp || "Off",
  },
  rotate: {
    settings: (rotate) => ({ rotate }),
    position: ({ rotate, straighten }) => (straighten ? stage.view?.angle ?? 0 : rotate),
    label: (angle) => `${angle.toFixed(1)}°`,
  },
};

let sliding = null; // The slider under the hand, which the server's answers must not move.

function showPosition(id, position) {
  byId(id).value = position;
  byId(id).ariaValueText = byId(`${id}-value`).textContent = SLIDERS[id].label(position);
}

/** The command line can set values that the controls lack, and an undo can bring them back. */
function offer(settings) {
  const { rotate } = settings;
  stops = [...new Set([...stops, threshold(settings)])].sort((a, b) => b - a);
  byId("threshold").max = stops.length - 1;
  byId("rotate").max = Math.max(byId("rotate").max, Math.ceil(Math.abs(rotate)));
  byId("rotate").min = -byId("rotate").max;
}

function showSettings() {
  const { settings } = session.state;
  offer(settings);
  for (const [id, { position }] of Object.entries(SLIDERS)) if (id !== sliding) showPosition(id, position(settings));
  if (document.activeElement !== byId("ratio")) byId("ratio").value = settings.aspect ? ratioText(settings.aspect) : "";
  byId("straighten").ariaPressed = settings.straighten;
}

for (const [id, { settings }] of Object.entries(SLIDERS)) {
  const slider = byId(id);
  slider.oninput = () => {
    sliding = id;
    showPosition(id, slider.valueAsNumber);
    drag(withEdges(settings(slider.valueAsNumber)));
  };
  // A slider that is let go where it began reports no change, so the pointer ends a drag too.
  slider.onchange = slider.onpointerup = () => {
    if (sliding !== id) return;
    sliding = null;
    changeSettings(settings(slider.valueAsNumber));
    if (id === "threshold" && Object.keys(session.state.edges).length === 4) {
      tell("All four edges stay where you put them.", "note", { label: "Reset edges", act: () => change({ edges: {} }) });
    }
  };
}

function setRatio(text) {
  surface.focus();
  change({ settings: { aspect: text.trim().replaceAll(",", ".").replace(/\s*[x×:/]\s*/i, ":") || null } });
}

byId("ratios").append(new Option("Free", ""), ...RATIOS.map((text) => new Option(text)));
byId("ratios").selectedIndex = -1;
byId("ratios").onchange = ({ target }) => {
  setRatio(target.value);
  target.selectedIndex = -1;
};
byId("ratio").onchange = ({ target }) => setRatio(target.value);
byId("ratio").onfocus = ({ target }) => target.select();
byId("rotate").ondblclick = () => changeSettings({ rotate: 0 });
byId("straighten").onclick = () => changeSettings({ straighten: !session.state.settings.straighten });

on("open", () => {
  [stops, sliding] = [picture.thresholds, null];
  byId("rotate").max = byId("rotate").getAttribute("data-max");
  // A full circle cannot be turned, and a bent sphere is none any more.
  byId("rotate").disabled = byId("straighten").disabled = picture.projection !== "flat";
  byId("warp").disabled = picture.projection === "sphere" && !session.state.settings.warp;
});
on("state", showSettings);
on("progress", () => session.settled && showSettings());
