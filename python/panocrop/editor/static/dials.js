// The controls for the settings: the ratio, the threshold, the warp and the angle.
import { byId } from "./shared/page.js";
import { change, drag, on, picture, session } from "./session.js";
import { stage } from "./stage.js";

const RATIOS = ["1:1", "4:3", "3:2", "16:9", "2:1", "2.39:1", "3:1", "4:1", "4:5", "2:3", "9:16"];

const threshold = ({ min_quality }) => min_quality ?? picture.usualThreshold;
let stops = [...picture.thresholds, picture.usualThreshold];

// For each slider: the settings that a position stands for, the position of settings, and its label.
const SLIDERS = {
  threshold: {
    settings: (position) => ({ min_quality: stops[position] }),
    position: (settings) => stops.indexOf(threshold(settings)),
    label: (position) => stops[position],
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
  const { aspect, rotate } = settings;
  stops = [...new Set([...stops, threshold(settings)])].sort((a, b) => a - b);
  byId("threshold").max = stops.length - 1;
  byId("rotate").max = Math.max(byId("rotate").max, Math.ceil(Math.abs(rotate)));
  byId("rotate").min = -byId("rotate").max;
  if (aspect && ![...byId("aspect").options].some(({ value }) => Number(value) === aspect)) {
    byId("aspect").append(new Option(`${Number(aspect.toFixed(3))}:1`, aspect));
  }
}

function showSettings() {
  const { settings } = session.state;
  offer(settings);
  for (const [id, { position }] of Object.entries(SLIDERS)) if (id !== sliding) showPosition(id, position(settings));
  byId("aspect").value = settings.aspect ?? "";
  byId("straighten").ariaPressed = settings.straighten;
}

for (const [id, { settings }] of Object.entries(SLIDERS)) {
  const slider = byId(id);
  slider.oninput = () => {
    sliding = id;
    showPosition(id, slider.valueAsNumber);
    drag({ settings: settings(slider.valueAsNumber) });
  };
  // A slider that is let go where it began reports no change, so the pointer ends a drag too.
  slider.onchange = slider.onpointerup = () => {
    if (sliding !== id) return;
    sliding = null;
    change({ settings: settings(slider.valueAsNumber) });
  };
}

const ratioOption = (text) => new Option(text, text.split(":").reduce((width, height) => width / height));

byId("aspect").append(new Option("Free", ""), ...RATIOS.map(ratioOption));
byId("rotate").disabled = byId("straighten").disabled = picture.wraps; // A full circle cannot be turned.
byId("aspect").onchange = ({ target }) => change({ settings: { aspect: Number(target.value) || null } });
byId("rotate").ondblclick = () => change({ settings: { rotate: 0 } });
byId("straighten").onclick = () => change({ settings: { straighten: !session.state.settings.straighten } });
on("state", showSettings);
on("progress", () => session.settled && showSettings());
