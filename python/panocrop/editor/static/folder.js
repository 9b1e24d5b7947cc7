// The folder as the server last told it: its pictures, their order, and which one is chosen.
import { Refusal, get, post } from "./api.js";
import { addressOf, leave, open, report, session } from "./session.js";

const NEIGHBOURS = [1, -1, 2, 3]; // These are prepared first, in this order.

export const folder = {
  pictures: [], // By their numbers on the server.
  export: null, // How the latest export stands.
  order: [], // The numbers, as they are shown.
  chosen: null,
  mode: "empty", // Or "grid", or "picture".
  byName: false,
};

const listeners = [];
const risks = new Map(); // Each picture's first, so that mending it does not move it.
const flagging = new Map(); // Flags that the server has not answered yet.
let fixed = 0; // So many places, which the user has passed, stay while results come in.
let isUntouched = true; // Until the user acts, the choice stays on the first place.

export const onNews = (listener) => listeners.push(listener);
export const chosenPicture = () => folder.pictures[folder.chosen];
export const flagOf = (number) => (flagging.has(number) ? flagging.get(number).flag : folder.pictures[number]?.flag);
export const neighbours = () =>
  NEIGHBOURS.map((step) => folder.order[folder.order.indexOf(folder.chosen) + step]).filter((number) => number >= 0);

function arrange() {
  const { pictures } = folder;
  pictures.forEach(({ figures }, number) => figures && !risks.has(number) && risks.set(number, figures.risk));
  const rank = (number) => risks.get(number) ?? (pictures[number].error ? -2 : -1);
  const byName = (a, b) => pictures[a].name.localeCompare(pictures[b].name, undefined, { numeric: true });
  const head = new Set(folder.order.slice(0, fixed));
  const rest = [...pictures.keys()].filter((number) => !head.has(number));
  folder.order = [...head, ...rest.sort(folder.byName ? byName : (a, b) => rank(b) - rank(a))];
  if (isUntouched) folder.chosen = folder.order[0] ?? null;
}

function update() {
  arrange();
  const { chosen, mode } = folder;
  const wanted = mode === "picture" && chosenPicture() && !chosenPicture().error ? chosen : null;
  if (wanted === null && session.number !== null) leave();
  // Why a picture failed arrives with the news.
  else if (wanted !== session.number) open(wanted, neighbours()).catch((error) => error instanceof Refusal || report(error));
  if (mode !== "empty") history.replaceState(null, "", mode === "picture" ? `#${chosen}` : location.pathname);
  for (const listener of listeners) listener();
}

export function show(number, mode = folder.mode) {
  isUntouched = false;
  fixed = mode === "grid" && folder.mode !== "grid" ? 0 : Math.max(fixed, folder.order.indexOf(number) + 1);
  Object.assign(folder, { chosen: number, mode });
  update();
}

/** Goes so many places on, or as far as there are any. */
export function step(places) {
  const { order, chosen } = folder;
  const number = order[Math.min(Math.max(order.indexOf(chosen) + places, 0), order.length - 1)];
  if (number !== undefined) show(number);
}

export function sortByName(byName) {
  [folder.byName, fixed] = [byName, 0];
  update();
}

let flags = Promise.resolve();

/** `flag` is "picked", "rejected" or null. It shows at once. */
export function setFlag(flag) {
  const [number, mine] = [folder.chosen, { flag }];
  flagging.set(number, mine);
  show(number);
  flags = flags.then(async () => {
    await post(addressOf("flag", number), flag).then(() => (folder.pictures[number].flag = flag), report);
    if (flagging.get(number) === mine) flagging.delete(number);
    update();
  });
}

// The server also sees from this connection that the page is open. A page that holds a lock is not
// put to sleep behind other tabs.
export function listen() {
  const news = new EventSource("news");
  navigator.locks?.request(location.pathname, { mode: "shared" }, () => new Promise(() => {}));
  news.onmessage = ({ data }) => {
    Object.assign(folder, JSON.parse(data));
    const { length } = folder.pictures;
    if (folder.mode !== "empty" || length === 0) return update();
    const number = Number(location.hash.slice(1) || NaN);
    folder.mode = "grid";
    arrange();
    if (length === 1 || number in folder.pictures) show(length === 1 ? 0 : number, "picture");
    else update();
  };
  news.onerror = () => get("setup").catch((error) => {
    news.close();
    report(error);
  });
}
