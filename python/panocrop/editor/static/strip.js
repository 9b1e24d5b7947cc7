// The cards, as a grid or as a filmstrip, and stepping, picking and rejecting.
import { newCard, showOnCard } from "./shared/cards.js";
import { byId } from "./shared/page.js";
import { post } from "./api.js";
import { chosenPicture, flagOf, folder, neighbours, onNews, setFlag, show, sortByName, step } from "./folder.js";
import { arrowStep, isForControl } from "./keys.js";
import { tell } from "./message.js";
import { addressOf, on, picture, report, setup } from "./session.js";
import { stage, viewport } from "./stage.js";
import { fetchStill } from "./tiles.js";

const list = byId("cards");
const cards = []; // By the pictures' numbers.
const drawn = []; // What each shows, as text.
let inSight = "";
let unwritten = null;

function cardOf(number) {
  const card = Object.assign(newCard(), { role: "option" });
  card.onclick = () => stage.isTracking || show(number, "picture");
  return card;
}

function showCards() {
  folder.order.forEach((number, place) => {
    const [card, shown] = [(cards[number] ??= cardOf(number)), folder.pictures[number]];
    if (drawn[number] !== (drawn[number] = JSON.stringify(shown))) {
      showOnCard(card, shown, shown.thumbnail && addressOf(`stills/${shown.thumbnail}`, number));
    }
    card.dataset.flag = flagOf(number) ?? "";
    card.ariaSelected = number === folder.chosen;
    if (list.children[place] !== card) list.insertBefore(card, list.children[place] ?? null);
  });
  if (inSight !== (inSight = `${folder.mode} ${folder.chosen}`)) {
    cards[folder.chosen]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

function showCounts() {
  const { pictures, order, chosen, mode } = folder;
  const count = (test, words) => (order.some(test) ? `${order.filter(test).length} ${words}` : "");
  const parts = [
    mode === "picture" && order.length > 1 && `${order.indexOf(chosen) + 1} of ${order.length}`,
    count((number) => flagOf(number) === "picked", "picked"),
    count((number) => flagOf(number) === "rejected", "rejected"),
    count((number) => pictures[number].error, "failed"),
    count((number) => !pictures[number].error && !pictures[number].figures, "to prepare"),
  ];
  const all = `${order.length} picture${order.length === 1 ? "" : "s"}`;
  byId("counts").textContent = parts.filter(Boolean).join(" · ");
  byId("name").textContent = { picture: chosenPicture()?.name, grid: all, empty: "panocrop" }[mode];
  document.title = mode === "empty" ? "panocrop" : `${byId("name").textContent} · panocrop`;
}

/** What is `inert` answers no key. */
function showMode() {
  const [{ mode }, shown] = [folder, chosenPicture()];
  Object.assign(document.body.dataset, { mode, alone: folder.order.length === 1, inPlace: setup.inPlace });
  for (const part of document.querySelectorAll("[data-of-picture]")) part.inert = !picture;
  byId("grid").inert = mode === "empty";
  byId("verdicts").inert = byId("export").disabled = mode === "empty" || setup.inPlace;
  byId("enlarge").inert = mode !== "grid";
  byId("failure").hidden = mode !== "picture" || !shown?.error;
  byId("failure-cause").textContent = shown?.error;
  byId("border-question").hidden = !shown?.asksOfBorder;
  byId("remedies").hidden = shown?.asksOfBorder;
  byId("take-back").hidden = !shown?.canUndo;
  byId("pick").ariaPressed = flagOf(folder.chosen) === "picked";
  byId("reject").ariaPressed = flagOf(folder.chosen) === "rejected";
}

onNews(() => {
  showMode();
  showCards();
  showCounts();
  for (const number of [folder.chosen, ...neighbours().slice(0, 2)]) {
    if (folder.pictures[number]?.still) fetchStill(folder.pictures[number].still, number);
  }
  const latest = chosenPicture()?.unwritten;
  if (unwritten !== (unwritten = latest) && latest) tell(`Your edits cannot be kept beside this picture. ${latest}`, "problem");
});
on("open", showMode);

// The arrows pan a picture that is zoomed in.
addEventListener("keydown", (event) => {
  const [across, down] = arrowStep(event, 1) ?? [];
  if (across === undefined || isForControl(event) || event.altKey || stage.isTracking) return;
  if (folder.mode === "picture" && picture && !viewport.fitted) return;
  event.preventDefault();
  const columns = folder.mode === "grid" ? getComputedStyle(list).gridTemplateColumns.split(" ").length : 0;
  step(across + down * columns);
});

list.addEventListener("wheel", (event) => folder.mode === "picture" && (list.scrollLeft += event.deltaY), { passive: true });

const toggling = (flag) => () => setFlag(flagOf(folder.chosen) === flag ? null : flag);
byId("pick").onclick = toggling("picked");
byId("reject").onclick = toggling("rejected");
byId("unflag").onclick = () => setFlag(null);
byId("previous").onclick = () => step(-1);
byId("next").onclick = () => step(1);
byId("grid").onclick = () => show(folder.chosen, folder.mode === "grid" ? "picture" : "grid");
byId("enlarge").onclick = () => show(folder.chosen, "picture");
byId("order").onchange = ({ target }) => {
  sortByName(target.value === "name");
  target.blur();
};
byId("retry").onclick = () => post(addressOf("retry", folder.chosen)).catch(report);
byId("take-back").onclick = () => post(addressOf("undo", folder.chosen)).catch(report);
for (const button of byId("border-question").querySelectorAll("button")) {
  button.onclick = () => post(addressOf("border", folder.chosen), button.value === "border").catch(report);
}
