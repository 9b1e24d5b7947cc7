const polygon = (points) => `M${points.join("L")}Z`;
const outlineOf = ([x, y, width, height]) => `M${x},${y}h${width}v${height}h${-width}Z`;

function card(picture, index) {
  const item = newCard();
  showOnCard(item, picture, picture.thumbnail);
  if (picture.detail) item.querySelector("h2").replaceChildren(Object.assign(make("a", "", picture.name), { href: `#${index + 1}` }));
  return item;
}

function closeUp(doubt) {
  const item = byId("close-up").content.cloneNode(true);
  const { href, view, box } = doubt;
  const [x, y, width, height] = view;
  setAttributes(item.querySelector("svg"), { viewBox: view.join(" "), width, height });
  setAttributes(item.querySelector("image"), { href, x, y, width, height });
  item.querySelector("path").setAttribute("d", outlineOf(box));
  item.querySelector("p").textContent = `${chance(doubt)} · at ${box[0]}, ${box[1]}`;
  return item;
}

function showThreshold({ detail }) {
  const crop = detail.crops[byId("threshold").value];
  const name = boldness(crop.threshold, detail.usualThreshold);
  byId("chosen").setAttribute("d", polygon(crop.outline));
  byId("threshold").setAttribute("aria-valuetext", `${name}, keeps ${percent(crop.kept)}`);
  byId("threshold-value").textContent = name;
  byId("kept").textContent = percent(crop.kept);
  byId("filled").textContent = percent(crop.filled);
  byId("size").textContent = crop.size.join(" × ");
  const remarks = [crop.threshold === detail.threshold && "this run", !crop.meets && "not met"];
  byId("verdict").textContent = remarks.filter(Boolean).join(", ");
  const [before, after] = data.command;
  byId("command").textContent = `${before} --min-quality ${crop.threshold} ${after}`.trim();
  byId("copy").textContent = "Copy";
}

function showWipe() {
  const position = `${byId("wipe").value}%`;
  byId("before").setAttribute("width", position);
  byId("handle").style.left = position;
}

function showLayers() {
  for (const layer of ["heat", "conservative", "region"]) {
    byId(layer).style.display = byId(`show-${layer}`).checked ? "" : "none";
  }
  byId("region-picker").hidden = !byId("show-region").checked;
}

// Regions are drawn in units of tiles. A gap's sources are one bit for each tile, row by row.
function showRegion({ detail: { frame: [left, top, width, height], regions } }) {
  const { columns, rows, gaps } = regions;
  const gap = gaps[byId("gap").value];
  const bits = atob(gap.sources);
  let path = "";
  for (let tile = 0; tile < columns * rows; tile++) {
    const isSource = bits.charCodeAt(tile >> 3) & (128 >> (tile & 7));
    if (isSource) path += `M${tile % columns},${Math.floor(tile / columns)}h1v1h-1Z`;
  }
  byId("region").setAttribute("transform", `translate(${left} ${top}) scale(${width / columns} ${height / rows})`);
  byId("sources").setAttribute("d", path);
  setAttributes(byId("target"), { cx: gap.x + 0.5, cy: gap.y + 0.5, r: Math.max(columns, rows) / 90 });
}

function pointAtGap(picture, event) {
  if (!byId("show-region").checked) return;
  const { columns, rows, gaps } = picture.detail.regions;
  const box = byId("prediction").getBoundingClientRect();
  const x = ((event.clientX - box.left) / box.width) * columns - 0.5;
  const y = ((event.clientY - box.top) / box.height) * rows - 0.5;
  const distances = gaps.map((gap) => Math.hypot(gap.x - x, gap.y - y));
  byId("gap").value = distances.indexOf(Math.min(...distances));
  showRegion(picture);
}

/** Lays the layers of the figure `id` over a box of the picture's pixels. */
function showFigure(id, [x, y, width, height], layers) {
  byId(id).setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
  byId(`${id}-stage`).style.setProperty("--aspect", width / height);
  byId(id).style.setProperty("--shadow", `${width / 500}px`); // In the picture's pixels.
  for (const image of byId(id).querySelectorAll("[data-layer]")) {
    setAttributes(image, { href: layers[image.dataset.layer], x, y, width, height, preserveAspectRatio: "none" });
  }
}

function showDetail(picture) {
  const { detail } = picture;
  byId("name").textContent = picture.name;
  byId("facts").textContent =
    `${detail.frame.slice(2).join(" × ")} · ${percent(detail.missing)} missing · ${detail.backend} backend`;
  listNotes(byId("notes"), picture.notes);
  byId("doubts").hidden = detail.doubts.length === 0;
  byId("close-ups").replaceChildren(...detail.doubts.map(closeUp));
  showFigure("result", [0, 0, ...picture.figures.size], detail.layers);
  showFigure("prediction", detail.frame, detail.layers);
  byId("result").querySelector(".doubted").setAttribute("d", detail.doubts.map(({ box }) => outlineOf(box)).join(""));
  byId("conservative").setAttribute("d", polygon(detail.conservative.outline));
  byId("conservative-kept").textContent = percent(detail.conservative.kept);

  byId("threshold").max = detail.crops.length - 1;
  byId("threshold").value = detail.crops.findIndex((crop) => crop.threshold === detail.threshold);
  byId("threshold").oninput = () => showThreshold(picture);
  byId("region-toggle").hidden = !detail.regions;
  byId("show-region").checked = false;
  if (detail.regions) {
    byId("gap").max = detail.regions.gaps.length - 1;
    byId("gap").oninput = () => showRegion(picture);
    byId("prediction").onpointermove = (event) => pointAtGap(picture, event);
    byId("prediction").onpointerdown = byId("prediction").onpointermove;
    showRegion(picture);
  }
  showThreshold(picture);
  showWipe();
  showLayers();
}

async function copyCommand() {
  getSelection().selectAllChildren(byId("command"));
  try {
    await navigator.clipboard.writeText(byId("command").textContent);
    byId("copy").textContent = "Copied";
  } catch {
    byId("copy").textContent = "Selected";
  }
}

// A lone picture is shown in detail. In a batch, the address after # numbers the picture to show.
function route() {
  const alone = data.pictures.length === 1 && data.failures.length === 0;
  const picture = data.pictures[alone ? 0 : location.hash.slice(1) - 1];
  const detailed = Boolean(picture?.detail);
  byId("sheet").hidden = detailed;
  byId("detail").hidden = !detailed;
  byId("back").hidden = byId("whole-batch").hidden = alone;
  document.title = `${detailed ? picture.name : byId("count").textContent} · panocrop`;
  if (detailed) {
    showDetail(picture);
    scrollTo(0, 0);
  }
}

document.body.style.setProperty("--ramp", `linear-gradient(90deg, ${data.ramp.join()})`);
const counts = [`${data.pictures.length} picture${data.pictures.length === 1 ? "" : "s"}`, data.failures.length && `${data.failures.length} failed`];
byId("count").textContent = counts.filter(Boolean).join(", ");
byId("cards").append(...data.failures.map(card), ...data.pictures.map(card));
byId("wipe").oninput = showWipe;
byId("copy").onclick = copyCommand;
for (const box of document.querySelectorAll("[type=checkbox]")) box.onchange = showLayers;
addEventListener("hashchange", route);
route();
