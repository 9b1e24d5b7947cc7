// What the editor and the report both say of a result: its card, its doubts and its slider.
import { listNotes, make, percent } from "./page.js";

// From each risk up: the verdict's kind and its words.
const VERDICTS = [[0.5, "likely", "Likely flaw"], [0.15, "possible", "Worth a look"], [0, "clean", "Looks clean"]];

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
  const [, kind, words] = error ? [1, "failed", "Failed"]
    : VERDICTS.find(([least]) => figures?.risk >= least) ?? [0, "waiting", "Waiting"];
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

