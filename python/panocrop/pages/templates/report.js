const polygon = (points) => `M${points.join("L")}Z`;
const viewBox = ({ left, top, width, height }) => `${left} ${top} ${width} ${height}`;
const chance = (doubt) => `${Math.round(100 * doubt.quality)}% likely to look right`;

function drawCrop(root, { left, top, width, height, doubts, crop: own }, crop) {
  const outline = polygon(crop.outline);
  for (const path of root.querySelectorAll(".chosen")) path.setAttribute("d", outline);
  root.querySelector(".outside").setAttribute("d", `M${left},${top}h${width}v${height}h${-width}Z${outline}`);
  const doubted = crop.threshold === own.threshold ? doubts : []; // Another crop has another fill.
  root.querySelector(".doubted").setAttribute("d", doubted.map((doubt) => polygon(doubt.outline)).join(""));
}

function card(picture, index) {
  const item = byId("card").content.cloneNode(true);
  const { crop } = picture;
  item.querySelector("svg").setAttribute("viewBox", viewBox(picture));
  setAttributes(item.querySelector("image"), { href: picture.thumbnail, x: picture.left, y: picture.top });
  drawCrop(item, picture, crop);
  const title = document.createElement(picture.detail ? "a" : "span");
  if (picture.detail) title.href = `#${index + 1}`;
  title.textContent = picture.name;
  item.querySelector("h2").append(title);
  const doubts = picture.doubts.length ? `worst doubt ${chance(picture.doubts[0])}` : "no doubts";
  item.querySelector("p").textContent = `${percent(crop.kept)} kept · ${percent(crop.filled)} filled · ${doubts}`;
  listNotes(item.querySelector(".notes"), picture.notes);
  return item;
}

function closeUp({ href, view, box }, doubt) {
  const item = byId("close-up").content.cloneNode(true);
  const [x, y, width, height] = view;
  setAttributes(item.querySelector("svg"), { viewBox: view.join(" "), width, height });
  setAttributes(item.querySelector("image"), { href, x, y, width, height });
  item.querySelector("path").setAttribute("d", `M${box[0]},${box[1]}h${box[2]}v${box[3]}h${-box[2]}Z`);
  item.querySelector("p").textContent = `${chance(doubt)} · at ${box[0]}, ${box[1]}`;
  return item;
}

function showThreshold(picture) {
  const crop = picture.detail.crops[byId("threshold").value];
  drawCrop(byId("detail"), picture, crop);
  byId("threshold").setAttribute("aria-valuetext", `${crop.threshold}, keeps ${percent(crop.kept)}`);
  byId("threshold-value").textContent = crop.threshold;
  byId("kept").textContent = percent(crop.kept);
  byId("filled").textContent = percent(crop.filled);
  byId("size").textContent = crop.size.join(" × ");
  const remarks = [crop.threshold === picture.crop.threshold && "this run", !crop.meets && "not met"];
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
function showRegion({ left, top, width, height, detail: { regions } }) {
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

// A cut lies on the frame. A warped or turned result does not, and has a figure of its own.
function showOwn({ href, box }) {
  const [x, y, width, height] = box ?? [0, 0, 0, 0];
  setAttributes(byId("own"), { href, x, y, width, height });
  byId("resampled").hidden = Boolean(box);
  byId("resampled").querySelector("img").src = href;
}

function showDetail(picture) {
  const { left, top, width, height, detail } = picture;
  byId("name").textContent = picture.name;
  byId("facts").textContent =
    `${width} × ${height} · ${percent(detail.missing)} missing · ${detail.backend} backend`;
  listNotes(byId("notes"), picture.notes);
  byId("doubts").hidden = picture.doubts.length === 0;
  byId("close-ups").replaceChildren(...detail.closeUps.map((shown, index) => closeUp(shown, picture.doubts[index])));
  byId("figures").style.setProperty("--aspect", width / height);
  byId("figures").style.setProperty("--shadow", `${width / 500}px`); // In the picture's pixels.
  byId("figures").classList.toggle("paired", width / height < 2.2);
  for (const id of ["prediction", "result"]) byId(id).setAttribute("viewBox", viewBox(picture));
  setAttributes(byId("before"), { x: left, y: top });
  for (const image of document.querySelectorAll("[data-layer]")) {
    const href = detail.layers[image.dataset.layer];
    setAttributes(image, { href, x: left, y: top, width, height, preserveAspectRatio: "none" });
  }
  showOwn(detail.own);
  byId("conservative").setAttribute("d", polygon(detail.conservative.outline));
  byId("conservative-kept").textContent = percent(detail.conservative.kept);

  byId("threshold").max = detail.crops.length - 1;
  byId("threshold").value = detail.crops.findIndex((crop) => crop.threshold === picture.crop.threshold);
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
  const alone = data.pictures.length === 1;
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
byId("count").textContent = `${data.pictures.length} pictures`;
data.pictures.forEach((picture, index) => byId("cards").append(card(picture, index)));
byId("wipe").oninput = showWipe;
byId("copy").onclick = copyCommand;
for (const box of document.querySelectorAll("[type=checkbox]")) box.onchange = showLayers;
addEventListener("hashchange", route);
route();
