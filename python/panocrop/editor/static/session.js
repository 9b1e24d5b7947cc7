// The page's side of the picture in hand. The server holds the edits and their history, so a reload
// loses nothing. After each change this fetches a quick view, and then the exact one.
import { Ended, Refusal, get, post } from "./api.js";
import { dismiss, tell } from "./message.js";

const DWELL_MILLISECONDS = 500; // A picture that is left sooner is shown from its still alone.

/** What never changes: the window's mode, and the server's limits. */
export const setup = await get("setup");

/** The name, size and projection of the picture in hand, or null while there is none. */
export let picture = null;

export const session = {
  number: null, // The picture's, on the server.
  state: null, // Its settings, edges and strokes, and whether they are saved.
  settled: false, // Whether the last view was the exact one of the last change.
  ended: false, // Whether the server is gone.
};

const listeners = { leave: [], open: [], state: [], view: [], progress: [] };
let requests = Promise.resolve();
let round = 0; // Counts the changes, so that the answer to an older one is dropped.
let gesture = null;

/** A listener to "view" may return a promise, and slower work then waits for it. */
export const on = (event, listener) => listeners[event].push(listener);
const announce = (event, value) => Promise.all(listeners[event].map((listener) => listener(value)));

export const addressOf = (path, number = session.number) => `pictures/${number}/${path}`;

export function leave() {
  round++;
  gesture = picture = null;
  Object.assign(session, { number: null, settled: false });
  dismiss();
  announce("leave");
}

/** Takes a picture in hand. Its `neighbours` are prepared next. */
export async function open(number, neighbours) {
  leave();
  session.number = number;
  const mine = round;
  let answer = null;
  await requests;
  while (!answer && mine === round) answer = await post(addressOf("look"), { neighbours });
  if (mine !== round) return;
  [picture, session.state] = [answer.picture, answer.state];
  announce("open");
  announce("state", session.state);
  if (answer.view) {
    await announce("view", answer.view);
    await new Promise((resolve) => setTimeout(resolve, DWELL_MILLISECONDS));
  }
  await follow(mine, answer.view ? ["exact"] : ["preview", "exact"]);
}

/** Posts after all earlier posts, and then learns the state. */
function send(path, body) {
  const { number } = session;
  const answer = requests.then(() => post(addressOf(path, number), body).finally(() => readState(number)));
  requests = answer.catch(() => {});
  return answer;
}

/** Saving takes long, so it waits for earlier changes but holds up no later one. */
export function save(body) {
  const { number } = session;
  return requests.then(() => post(addressOf("save", number), body)).finally(() => readState(number));
}

/** Resolves once the server has every change. */
export const sent = () => requests;

export const undo = () => act("undo");
export const redo = () => act("redo");

/** Makes a change, which also ends a drag. Resolves when its first view is shown. */
export function change(what) {
  const name = gesture?.name;
  gesture = null;
  return act("change", { ...what, gesture: name });
}

/** Makes a change in place of the last one. */
export function amend(what) {
  send("undo").catch(report);
  return change(what);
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
  tell("The editor has ended. Open the pictures again to go on.", "problem");
  announce("progress");
}

async function readState(number = session.number) {
  const state = number !== null && (await get(addressOf("state", number)));
  if (picture && number === session.number) await announce("state", (session.state = state));
}

async function act(path, body, { exact = true } = {}) {
  if (!picture) return;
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
    const view = mine === round && (await get(addressOf(path)));
    if (mine !== round) return;
    if (!view) return readState().then(() => follow(mine, paths)); // Another tab made a change.
    await announce("view", view);
    session.settled = path === "exact" && mine === round;
    announce("progress");
  }
}
