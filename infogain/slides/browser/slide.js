// What the dashboard's stage and a file of slides share: the keys, the guesses, the size of the type, and the charts' looks.
const MOVES = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, " ": 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1, Home: -Infinity, End: Infinity };
const SMALLEST_SHARE = 0.4;
const SECOND_DIGIT_MS = 700;
const CHART_FONT = 14, CHART_WIDTH = 425, CHART_ENLARGEMENT = 1.45; // The last is for a screen 720 px tall.
const GRID = "rgba(152,161,178,0.25)";
const AXIS = { gridcolor: GRID, linecolor: GRID, zerolinecolor: GRID, automargin: true, ticklabelstandoff: 4 };

// The Plotly template of every chart, in the font of `host`.
function template(host) {
  return {
    layout: {
      font: { family: getComputedStyle(host).fontFamily },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      hoverlabel: { bgcolor: "#2B3042", bordercolor: "#2B3042", font: { color: "white" } },
      hovermode: "closest",
      xaxis: { ...AXIS, showgrid: false },
      yaxis: AXIS,
    },
    data: { bar: [{ cliponaxis: false }] },
  };
}

// Gives the box's text the largest size at which none of it is cut off. The stylesheet keeps it from going too low.
function fitType(box, high) {
  const fits = (share) => {
    box.style.setProperty("--fit", share);
    return box.scrollHeight <= box.clientHeight + 1 && box.scrollWidth <= box.clientWidth + 1;
  };
  if (fits(high)) return;
  let low = SMALLEST_SHARE;
  while (high - low > 0.04) [low, high] = fits((low + high) / 2) ? [(low + high) / 2, high] : [low, (low + high) / 2];
  fits(low);
}

// Shows a slide's side in `panel`, and keeps the room's guess: one of its choices, or any of its rows.
function guessing(panel, changed, signal) {
  let [picked, digits, timer, shown] = [[], "", 0, null];
  const buttons = () => [...panel.querySelectorAll("[data-pick]")];
  const mark = () => buttons().forEach((button) => button.setAttribute("aria-pressed", picked.includes(button.dataset.pick)));
  const toggle = (button) => {
    if (!button) return;
    const key = button.dataset.pick, others = button.closest(".choices") ? [] : picked.filter((other) => other !== key);
    picked = picked.includes(key) ? others : [...others, key];
    mark();
    changed(picked);
  };
  // The guess, with any number that is still being typed.
  const finish = () => {
    const number = Number(digits);
    clearTimeout(timer);
    digits = "";
    toggle(buttons()[number - 1]);
    return picked;
  };
  // Among ten rows or more, a 1 waits a moment for a second digit.
  const type = (digit) => {
    if (Number(digits + digit) > buttons().length) finish();
    clearTimeout(timer);
    digits += digit;
    if (10 * Number(digits) > buttons().length) finish();
    else timer = setTimeout(finish, SECOND_DIGIT_MS);
  };
  const show = (html, hasPicture, guess) => {
    panel.classList.toggle("beside-picture", hasPicture && Boolean(html));
    if (html !== shown) [panel.innerHTML, shown, digits] = [html, html, ""];
    picked = guess ?? picked;
    mark();
  };
  panel.classList.add("slide-side");
  const hear = ({ target }) => toggle(target.closest("tr")?.querySelector("[data-pick]") ?? target.closest("[data-pick]"));
  panel.addEventListener("click", hear, { signal });
  return { show, type, finish };
}

// Acts on a key of the clicker or a digit, and on Escape if there is a way to `leave`.
function hearKey(event, guess, move, leave) {
  const isTaken = event.target.closest?.(`input, textarea, select, [contenteditable]${event.key === " " ? ", button" : ""}`);
  if (isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
  if (Object.hasOwn(MOVES, event.key)) move(MOVES[event.key]);
  else if (/^\d$/.test(event.key)) guess.type(event.key);
  else if (event.key === "Escape" && leave) leave();
  else return;
  event.preventDefault();
}

function fontsIn(part, name = "") {
  if (!part || typeof part !== "object") return [];
  if (name.endsWith("font")) return typeof part.size === "number" ? [part] : [];
  return Object.entries(part).flatMap(([key, inner]) => fontsIn(inner, key));
}

// Takes the sizes out of labels such as <span style="font-size:12px">, which then follow their chart's font.
function dropOwnSizes(part) {
  for (const [key, inner] of Object.entries(part)) {
    if (typeof inner === "string") part[key] = inner.replace(/(<span style=[^>]*)font-size:[^;"']*/g, "$1");
    else if (inner && typeof inner === "object") dropOwnSizes(inner);
  }
}

// The least size of type in pixels. The stylesheet gives it as a formula, which only a length resolves.
function leastType(host) {
  host.style.fontSize = "var(--least)";
  return parseFloat(getComputedStyle(host).fontSize) + 0.05;
}

// Fits a figure to a slide's `host`, and gives the size to draw it at. Its first child, the plot, is then
// enlarged as a whole. Type that would still be too small is raised, and a figure that needs more room scrolls.
function fitFigure(figure, host) {
  const { layout } = figure, meta = layout.meta ?? {}, least = leastType(host), fonts = fontsIn(figure);
  const usual = Math.max(fonts.map((font) => font.size).sort((a, b) => a - b)[fonts.length >> 1] ?? 0, CHART_FONT);
  const isUpright = matchMedia("(orientation: portrait)").matches;
  const [across, down] = [host.offsetWidth, isUpright ? Infinity : host.offsetHeight];
  const needed = meta.slide_width ?? meta.min_width ?? 0;
  const fitting = Math.min((CHART_ENLARGEMENT * innerHeight) / 720, across / (needed || CHART_WIDTH), (1.12 * down) / layout.height);
  const scale = Math.max(fitting, least / usual);
  for (const font of fonts) font.size = Math.max(font.size, least / scale);
  dropOwnSizes(figure);
  // Plotly would keep the margin that the labels of the slide before had needed.
  for (const axis of [layout.xaxis, layout.yaxis]) if (axis?.visible === false) axis.automargin = false;
  layout.uniformtext = { mode: "show", ...layout.uniformtext, minsize: least / scale }; // Or a bar shrinks its label.

  // A figure with a greatest width, as a tree has, is laid out in pixels and can be squeezed only a little.
  const width = Math.min(Math.max(across / scale, 0.95 * needed), meta.max_width ?? Infinity);
  const lowest = meta.max_width ? 0.85 * layout.height : 0;
  const height = isUpright ? layout.height : Math.max(Math.min(down / scale, 1.7 * layout.height), lowest);
  const [left, top] = [across - scale * width, isUpright ? 0 : down - scale * height].map((spare) => spare / 2);
  Object.assign(host.firstChild.style, {
    width: `${width}px`,
    transformOrigin: "0 0",
    transform: `translate(${Math.max(left, 0)}px, ${Math.max(top, 0)}px) scale(${scale})`,
  });
  host.style.setProperty("--drawn", `${Math.ceil(scale * height)}px`);
  host.classList.toggle("scrolls", Math.min(left, top) < -1);
  return { width, height };
}
