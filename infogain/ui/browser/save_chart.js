// Saves a chart as a PNG or an SVG file, under the words that introduce it on the page. It is always dark on white.
const PICTURE = { font: "Arial, Helvetica, sans-serif", margin: 24, least: 640, sharpness: 2 };
const WORDS = "h3, h5, p, .chart";
const NOT_PROSE = "button, label, li, table, summary, [role=alert], [role=status], [role=tablist], " +
  "[data-testid=stCaptionContainer], [data-testid=stSlider], [data-testid=stMetric]";
const NOT_IN_XML = /[\0-\x08\x0B\x0C\x0E-\x1F\uFFFE\uFFFF]/g;

// The heading and the sentence that lead up to a chart. Outside the tabs, charts side by side share theirs.
function wordsBefore(host) {
  const tab = host.closest("[role=tabpanel]");
  const parts = [...(tab ?? host.closest("[data-testid=stMain]") ?? document).querySelectorAll(WORDS)];
  let [said, isUsed] = [[], false];
  for (const part of parts.slice(0, parts.indexOf(host))) {
    if (part.closest("[role=tabpanel]") !== tab || part.closest(NOT_PROSE) || !part.checkVisibility()) continue;
    const words = part.textContent.trim();
    if (part.matches(".chart")) isUsed = true;
    else if (isUsed || !part.matches("p") || part.querySelector("strong")?.textContent.trim() === words) [said, isUsed] = [[words], false];
    else said = [said[0], words];
  }
  return tab && isUsed ? [] : said.filter(Boolean);
}

function wrapped(words, font, width) {
  const pen = Object.assign(document.createElement("canvas").getContext("2d"), { font });
  const fits = (line) => pen.measureText(line.trimEnd()).width <= width;
  const lines = [""];
  for (const word of words.split(/(?<=\s)/))
    for (const part of fits(word) ? [word] : word) fits(lines.at(-1) + part) ? (lines[lines.length - 1] += part) : lines.push(part);
  return lines;
}

// The chart as an SVG element, with `said` above it and `note` below.
async function pictureOf(figure, said, note, chartWidth) {
  const { data, layout } = JSON.parse(figure);
  const { font, margin } = PICTURE;
  // A saved file cannot use the page's typeface, and this one is a little wider.
  const width = Math.round(Math.max(1.1 * chartWidth, PICTURE.least));
  const drawing = { ...layout, font: { ...layout.font, family: font }, template: template(document.body) };
  const source = await Plotly.toImage({ data, layout: drawing }, { format: "svg", width, height: layout.height, imageDataOnly: true });
  const chart = new DOMParser().parseFromString(source.replace(NOT_IN_XML, ""), "image/svg+xml").documentElement;
  const element = (name, attributes) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const attribute of Object.entries(attributes)) made.setAttribute(...attribute);
    return made;
  };
  const picture = element("svg", { "font-family": font });
  picture.append(element("rect", { width: "100%", height: "100%", fill: "white" }));
  let y = margin;
  const write = (words, size, weight, fill) => {
    for (const line of wrapped(words.replace(NOT_IN_XML, ""), `${weight} ${size}px ${font}`, width)) {
      const words = element("text", { x: margin, y: y + size, fill, "font-size": size, "font-weight": weight });
      picture.append(Object.assign(words, { textContent: line }));
      y += 1.35 * size;
    }
    y += 6;
  };
  const [title, sentence] = said.length ? said : [note];
  write(title, 19, 700, "#1D2433");
  if (sentence) write(sentence, 15, 400, "#1D2433");
  picture.appendChild(element("g", { transform: `translate(${margin} ${y})` })).append(chart);
  y += layout.height + 6;
  if (said.length) write(note, 13, 400, "#535C70");
  const size = [width + 2 * margin, Math.ceil(y + margin / 2)];
  for (const attribute of [["width", size[0]], ["height", size[1]], ["viewBox", `0 0 ${size.join(" ")}`]]) picture.setAttribute(...attribute);
  return picture;
}

async function asPng(svg) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const [width, height] = [image.width, image.height].map((length) => PICTURE.sharpness * length);
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// A file's name: the first words of the picture's heading, in lower case and with hyphens between.
function fileName(heading) {
  const words = heading.toLowerCase().replace(/['’]|(?<=\d),(?=\d)/g, "").match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["chart"];
  return words.join("-").replace(/^(.{70}[^-]{0,10}).*/u, "$1");
}

// Hands over the figure that `host` shows as a file. `format` is "png" or "svg".
async function saveChart(host, { figure, title, note }, format) {
  const said = wordsBefore(host);
  if (title) said[0] = title;
  const picture = await pictureOf(figure, said, note, host.firstChild.clientWidth);
  const svg = new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
  const href = URL.createObjectURL(format === "png" ? await asPng(svg) : svg);
  Object.assign(document.createElement("a"), { href, download: `${fileName(said[0] ?? note)}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60e3);
}
