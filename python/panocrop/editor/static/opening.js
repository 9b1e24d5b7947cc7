// Opening more pictures: through the system's dialog, or as copies of what the browser is given.
import { byId } from "./shared/page.js";
import { post, upload } from "./api.js";
import { folder, onNews, show } from "./folder.js";
import { tell } from "./message.js";
import { report, setup } from "./session.js";

const isPicture = ({ name }) => /^[^.]/.test(name) && !/\.panocrop\.\w+$/.test(name)
  && setup.suffixes.some((suffix) => name.toLowerCase().endsWith(suffix));

let listed = () => {};
onNews(() => listed());

/** Shows pictures that were added, once the news has them. */
async function reveal(numbers) {
  while (!numbers.every((number) => number in folder.pictures)) await new Promise((resolve) => (listed = resolve));
  if (numbers.length === 1) show(numbers[0], "picture");
  else if (numbers.length && folder.mode === "picture") show(numbers[0], "grid");
}

async function copyIn(files) {
  const [pictures, numbers, problems] = [files.filter(isPicture), [], []];
  if (pictures.length === 0) return tell("None of that is a picture that panocrop reads.", "problem");
  for (const [index, file] of pictures.entries()) {
    tell(`Copying ${index + 1} of ${pictures.length}…`, "note");
    await upload(file).then((answer) => numbers.push(...answer.pictures), ({ message }) => problems.push(message || `${file.name} could not be copied.`));
  }
  await reveal(numbers);
  const copied = `Copied ${numbers.length} to ${setup.dropFolder}. Edits and exports are kept there.`;
  tell([copied, ...problems].join("\n"), problems.length ? "problem" : "success");
}

/** The file itself, or those directly in a folder. */
async function filesOf(entry) {
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, files] = [entry.createReader(), []];
  const more = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let entries; (entries = await more()).length;) {
    for (const inner of entries) if (inner.isFile) files.push(...(await filesOf(inner)));
  }
  return files;
}

async function choose(question) {
  const answer = await post("choose", question);
  if (answer.hasDialogs) return reveal(answer.pictures);
  Object.assign(byId("files"), { webkitdirectory: question === "folder", value: "" }).click();
}

for (const button of document.querySelectorAll("[data-open]")) {
  button.hidden = button.disabled = !setup.mayOpen;
  button.onclick = () => choose(button.dataset.open).catch(report);
}
byId("files").onchange = ({ target }) => copyIn([...target.files].filter((file) => file.webkitRelativePath.split("/").length <= 2));
byId("drop-folder").textContent = setup.dropFolder;

// Unless a drop is taken, the browser leaves the page to show the file.
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, async (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover" && setup.mayOpen);
    if (type !== "drop") return;
    if (!setup.mayOpen) return tell("This window is only for what it was started with.", "problem");
    const found = [...event.dataTransfer.items].filter(({ kind }) => kind === "file").map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry ? filesOf(entry) : [item.getAsFile()];
    });
    copyIn((await Promise.all(found)).flat());
  });
}
