// What the editor and the report both say of a result: its card, its doubts and its slider.
import { listNotes, make, percent } from "./page.js";

/** The kind of verdict, and its words. */
function verdictOf(figures, error) {
  if (error) return ["failed", "Failed"];
  if (!figures) return ["waiting", "Waiting"];
  if (!figures.doubted) return ["clean", "Looks clean"];
  return figures.risk < 0.5 ? ["possible", "Worth a look"] : ["likely", "Likely flaw"];
}

export const chance = (doubt) => `${Math.round(100 * doubt.quality)}% likely to look right`;

/** The name of a stop of the slider, by how much more doubt it allows than the `usual` one. */
export function boldness(threshold, usual) {
  const times = (1 - threshold) / (1 - usual);
  if (threshold === usual) return "Usual";
  if (threshold === 1) return "Fill nothing";
  if (threshold === 0) return "Keep all";
  if (times < 1) return times < 0.2 ? "Much safer" : "Safer";
  return times > 5 ? "Keep much more" : "Keep more";
}

export function newCard() {
  const parts = [make("figure"), make("h2"), make("p", "verdict"), make("p", "figures"), make("ul", "notes")];
  return make("li", "card", ...parts);
}

/** A picture has `figures` once it is made, or else it may have an `error`. */
export function showOnCard(card, { name, figures, error, notes = [] }, thumbnail) {
  const [figure, title, verdict, facts, list] = card.children;
  const [kind, words] = verdictOf(figures, error);
  card.dataset.verdict = kind;
  card.title = error ? `${name}: ${error}` : name;
  title.textContent = name;
  verdict.textContent = words;
  facts.textContent = error ?? (figures ? `${percent(figures.kept)} kept · ${percent(figures.filled)} filled` : "");
  listNotes(list, notes);
  if (!thumbnail || error) return figure.replaceChildren();
  const image = figure.firstChild ?? figure.appendChild(Object.assign(make("img"), { alt: "", loading: "lazy", draggable: false }));
  if (image.getAttribute("src") !== thumbnail) image.src = thumbnail;
}

