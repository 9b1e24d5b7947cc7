// The page's side of the session. The server holds the edits and their history, so a reload loses
// nothing. After each change this fetches a quick view, and then the exact one.
import { Ended, Refusal, get, post } from "./api.js";
import { dismiss, tell } from "./message.js";

/** What never changes: the picture's name and size, and the server's limits. */
export const picture = await get("picture");

export const session = {
  state: await get("state"), // The settings, edges and strokes, and whether they are saved.
  settled: false, // Whether the last view was the exact one of the last change.
  ended: false, // Whether the server is gone.
};

const listeners = { state: [], view: [], progress: [] };
let requests = Promise.resolve();
let round = 0; // Counts the changes, so that the answer to an older one is dropped.
let gesture = null;

/** A listener to "view" may return a promise, and slower work then waits for it. */
export const on = (event, listener) => listeners[event].push(listener);
const announce = (event, value) => Promise.all(listeners[event].map((listener) => listener(value)));

export async function start() {
  await announce("state", session.state);
  await follow(round, ["preview", "exact"]).catch(report);
}

/** Posts after all earlier posts, and then learns the state. */
export function send(path, body) {
  const answer = requests.then(() => post(path, body).finally(readState));
  requests = answer.catch(() => {});
  return answer;
}

export const undo = () => act("undo");
export const redo = () => act("redo");

/** Makes a change, which also ends a drag. Resolves when its first view is shown. */
export function change(what) {
  const name = gesture?.name;
  gesture = null;
  return act("change", { ...what, gesture: name });
}

/** A change in the middle of a drag. One is previewed at a time, and only the newest waits. */
export async function drag(what) {
  const mine = (gesture ??= { name: crypto.randomUUID() });
  mine.waiting = what;
  while (gesture === mine && mine.waiting && !mine.busy) {
    const next = { ...mine.waiting, gesture: mine.name };
    Object.assign(mine, { waiting: null, busy: true });
    await act("change", next, { exact: false });
    mine.busy = false;
  }
}

export function report(error) {
  if (error instanceof Refusal) return tell(error.message, "problem");
  if (!(error instanceof Ended)) throw error;
  session.ended = true;
  tell("The editor has ended. Its terminal says how to go on.", "problem");
  announce("progress");
}

async function readState() {
  session.state = await get("state");
  await announce("state", session.state);
}

async function act(path, body, { exact = true } = {}) {
  const mine = ++round;
  session.settled = false;
  dismiss();
  announce("progress");
  // The server takes back a change that gives no result. Show what it has then.
  const recover = (error) => {
    report(error);
    return readState().then(() => follow(mine, ["exact"])).catch(report);
  };
  await send(path, body).then(() => follow(mine, ["preview"])).catch(recover);
  if (exact) follow(mine, ["exact"]).catch(recover);
}

async function follow(mine, paths) {
  for (const path of paths) {
    const view = mine === round && (await get(path));
    if (mine !== round) return;
    if (!view) return readState().then(() => follow(mine, paths)); // Another tab made a change.
    await announce("view", view);
    session.settled = path === "exact" && mine === round;
    announce("progress");
  }
}
