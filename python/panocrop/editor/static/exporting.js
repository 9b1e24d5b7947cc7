// The export's dialog: which pictures, with which presets, and how far it has come.
import { byId, listNotes, make } from "./shared/page.js";
import { get, post } from "./api.js";
import { flagOf, folder, onNews } from "./folder.js";
import { tell } from "./message.js";
import { report, sent, setup } from "./session.js";
import { askingFirst } from "./taken.js";

const [dialog, form, own] = [byId("exporter"), byId("export-form"), byId("preset-form")];
const ticked = new Set(["Web"]);
let isWatching = false; // Whether the dialog shows an export, and not the form for one.

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const isRunning = () => folder.export?.over === false;
const formatOf = (suffix) => setup.formats.find((format) => format.suffix === suffix);

function choices() {
  const sound = folder.order.filter((number) => !folder.pictures[number].error);
  return {
    picks: folder.order.filter((number) => flagOf(number) === "picked"),
    chosen: sound.filter((number) => number === folder.chosen),
    rest: sound.filter((number) => flagOf(number) !== "rejected"),
  };
}

/** A refusal is told in the dialog, which covers the page's own messages. */
const telling = (act) => async (event) => {
  event?.preventDefault();
  byId("export-problem").textContent = "";
  await act().catch((error) => (error.message ? (byId("export-problem").textContent = error.message) : report(error)));
};

function describe(preset) {
  const parts = [
    formatOf(preset.format)?.name ?? "The input's format",
    preset.max_side ? `up to ${preset.max_side} px` : "full size",
    preset.save_quality && `quality ${preset.save_quality}`,
    preset.srgb ? "sRGB" : "its own colours",
    preset.strip ? "no metadata" : preset.strip_location ? "no location" : "all metadata",
  ];
  return parts.filter(Boolean).join(" · ");
}

function row(preset, isOwn) {
  const { name } = preset;
  const box = Object.assign(make("input"), { type: "checkbox", name: "preset", value: name, checked: ticked.has(name) });
  box.onchange = () => (box.checked ? ticked.add(name) : ticked.delete(name));
  const forget = Object.assign(make("button", "link", "Delete"), { type: "button", hidden: !isOwn });
  forget.onclick = telling(() => post("presets/forget", name).then(showPresets));
  return make("li", "", make("label", "", box, make("b", "", name), make("span", "quiet", describe(preset))), forget);
}

async function showPresets() {
  const presets = await get("presets");
  byId("presets").replaceChildren(...presets.builtIn.map((one) => row(one, false)), ...presets.own.map((one) => row(one, true)));
  byId("destination").textContent = presets.destination;
  byId("export-problem").textContent = presets.problem;
}

function showProgress() {
  const picks = choices().picks.length;
  const { done, total, name, written, folders, problems, notes, cancelled } = folder.export ?? {};
  byId("export").textContent = isRunning() ? `Exporting ${done} of ${total}` : picks ? `Export ${counted(picks, "pick")}` : "Export";
  [byId("export-choices").hidden, byId("export-progress").hidden] = [isWatching, !isWatching];
  if (!isWatching) return;
  Object.assign(byId("export-bar"), { max: total ?? 1, value: done ?? 0 });
  const isOver = folder.export?.over;
  const outcome = `${cancelled ? "Cancelled after" : "Exported"} ${counted(written, "file")}`;
  byId("export-status").textContent = isOver ? outcome : cancelled ? "Cancelling…" : name || "Starting…";
  listNotes(byId("export-folders"), folders ?? []);
  listNotes(byId("export-problems"), problems ?? []);
  listNotes(byId("export-notes"), notes ?? []);
  byId("export-cancel").hidden = isOver;
  byId("export-close").textContent = isOver ? "Done" : "Go on working";
}

byId("export").onclick = telling(async () => {
  isWatching = isRunning();
  const radios = [...form.elements.which];
  for (const radio of radios) {
    const { length } = choices()[radio.value];
    radio.disabled = length === 0;
    radio.parentElement.querySelector("span").textContent = radio.value === "chosen" ? folder.pictures[folder.chosen].name : length;
  }
  (radios.find((radio) => !radio.disabled) ?? radios[0]).checked = true;
  showProgress();
  await showPresets().finally(() => dialog.showModal());
});

form.onsubmit = telling(async () => {
  const asked = { pictures: choices()[form.elements.which.value], presets: new FormData(form).getAll("preset") };
  await sent();
  const earlier = folder.export;
  if (!(await askingFirst((ifTaken) => post("export", { ...asked, if_taken: ifTaken })))) return;
  if (folder.export?.number === earlier?.number) folder.export = null; // Its news is yet to come.
  isWatching = true;
  showProgress();
  byId("export-close").focus();
});

own.onsubmit = telling(async () => {
  const fields = Object.fromEntries(new FormData(own));
  const name = fields.name.trim();
  await post("presets/keep", {
    name,
    format: fields.format,
    max_side: Number(fields.max_side) || null,
    save_quality: Number(fields.save_quality) || null,
    srgb: "srgb" in fields,
    strip_location: fields.metadata === "strip_location",
    strip: fields.metadata === "strip",
  });
  ticked.add(name);
  own.closest("details").open = false;
  await showPresets();
});

own.elements.format.append(...setup.formats.map(({ name, suffix }) => new Option(name, suffix, false, suffix === "jpg")));
own.elements.format.onchange = ({ target }) => (own.elements.save_quality.disabled = !formatOf(target.value).lossy);
byId("choose-destination").onclick = telling(async () => {
  if ((await post("choose", "destination")).hasDialogs) return showPresets();
  byId("export-problem").textContent = "No dialog can be shown here. Start panocrop edit with -o FOLDER/ to export elsewhere.";
});
byId("export-cancel").onclick = () => post("export/cancel").catch(report);
byId("export-close").onclick = byId("export-leave").onclick = () => dialog.close();

let wasRunning = false;
onNews(() => {
  // How an export ended must be seen, even if its dialog was put away.
  const hasEnded = wasRunning && !isRunning();
  wasRunning = isRunning();
  isWatching ||= hasEnded;
  showProgress();
  if (hasEnded && !dialog.open) tell(byId("export-status").textContent + ["", ...folder.export.problems].join("\n"), folder.export.problems.length ? "problem" : "success");
});
