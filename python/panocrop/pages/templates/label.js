const STORAGE_KEY = `panocrop-labels-${data.id}`;
const KEYS = {
  g: "good", arrowright: "good", b: "bad", arrowleft: "bad",
  u: "undo", backspace: "undo", h: "hide", s: "save",
};

// One answer for each square so far, in order: true is good.
let answers = [];

function withStorage(action) {
  try {
    action(localStorage);
  } catch {
    byId("storage").textContent = "This browser keeps no answers: save before you leave, then run:";
  }
}

// Chromium now and then loses what a file's page stores, so the tab's history has the answers too.
function remember() {
  history.replaceState({ [STORAGE_KEY]: answers }, "");
}

function recall(own) {
  withStorage((storage) => (answers = JSON.parse(storage.getItem(STORAGE_KEY)) ?? []));
  answers = own ?? answers;
  remember();
  show();
}

function record(newAnswers) {
  answers = newAnswers;
  withStorage((storage) => storage.setItem(STORAGE_KEY, JSON.stringify(answers)));
  remember();
  show();
}

function show() {
  const square = data.squares[answers.length];
  const good = answers.filter(Boolean).length;
  byId("tally").textContent =
    `${answers.length} of ${data.squares.length} labelled · ${good} good · ${answers.length - good} bad`;
  setAttributes(byId("progress"), { max: data.squares.length, value: answers.length });
  byId("question").hidden = byId("good").disabled = byId("bad").disabled = !square;
  byId("finished").hidden = Boolean(square);
  byId("undo").disabled = byId("save").disabled = answers.length === 0;
  if (!square) return;
  const { x, y, width, height } = square.surroundings;
  byId("view").setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
  setAttributes(byId("surroundings"), square.surroundings);
  for (const mark of byId("marks").children) setAttributes(mark, square.box);
  byId("name").textContent = square.label.picture;
}

function hideSquare() {
  const hidden = byId("hide").getAttribute("aria-pressed") === "false";
  byId("hide").setAttribute("aria-pressed", hidden);
  byId("marks").style.display = hidden ? "none" : "";
}

function save() {
  const labels = answers.map((good, index) => ({ good, ...data.squares[index].label }));
  const file = new Blob([JSON.stringify({ ...data.header, labels })], { type: "application/json" });
  const link = document.createElement("a");
  setAttributes(link, { href: URL.createObjectURL(file), download: data.file });
  link.click();
}

byId("good").onclick = () => record([...answers, true]);
byId("bad").onclick = () => record([...answers, false]);
byId("undo").onclick = () => record(answers.slice(0, -1));
byId("hide").onclick = hideSquare;
byId("save").onclick = save;
byId("command").textContent = data.command;
addEventListener("storage", () => recall()); // The same page, open in another tab.
addEventListener("keydown", (event) => {
  const button = KEYS[event.key.toLowerCase()];
  if (!button || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  byId(button).click();
});
// The storage is lost more often if it is opened any sooner.
addEventListener("load", () => recall(history.state?.[STORAGE_KEY]));
