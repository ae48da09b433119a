// Plays a file of slides. Each slide comes with what it becomes after each guess, so nothing is worked out here.
const { slides, figures } = JSON.parse(document.getElementById("deck").textContent);
const [sentence, picture, side, counter, chapters, back, next] = ["sentence", "picture", "side", "place", "chapters", "back", "next"].map((id) => document.getElementById(id));
const SWIPE_PX = 60;
let [place, picked, touch] = [0, [], null];
const guess = guessing(side.firstChild, (now) => (picked = now));

// A guess at rows is known by how many picks are right and how many wrong, and any other by its choice.
function outcome({ answers }) {
  return answers ? [true, false].map((mark) => picked.filter((key) => answers[key] === mark).length).join() : picked[0];
}

async function show() {
  const plain = slides[place], after = new Map(plain.after);
  const slide = { ...plain, ...after.get(outcome(plain)) }, host = picture.firstChild;
  document.body.setAttribute("aria-busy", "true");
  sentence.firstChild.textContent = slide.sentence;
  guess.show(slide.html, slide.figure !== null, picked);
  counter.textContent = slide.label;
  chapters.selectedIndex = [...chapters.options].findLastIndex((option) => Number(option.value) <= place);
  [back.disabled, next.disabled] = [place === 0, place === slides.length - 1];
  fitType(sentence, 1);
  fitType(side, 1.15);
  picture.hidden = slide.figure === null;
  if (!picture.hidden) {
    const figure = JSON.parse(figures[slide.figure]), size = fitFigure(figure, host);
    host.setAttribute("aria-label", slide.sentence);
    await Plotly.react(host.firstChild, figure.data, { ...figure.layout, ...size, template: template(document.body) }, { displayModeBar: false, doubleClick: false });
  }
  document.body.removeAttribute("aria-busy");
}

function go(wanted) {
  const to = Math.min(Math.max(wanted, 0), slides.length - 1), { question } = slides[to];
  guess.finish();
  if (to !== place && (question === to || question !== slides[place].question)) picked = [];
  place = to;
  history.replaceState(null, "", `#${place + 1}`);
  for (const box of [document.scrollingElement, side, picture.firstChild]) box.scrollTo(0, 0);
  show();
}

const move = (by) => go(place + by);
const followAddress = () => go((parseInt(location.hash.slice(1)) || 1) - 1);
addEventListener("keydown", (event) => hearKey(event, guess, move));
addEventListener("hashchange", followAddress);
addEventListener("resize", show);
back.onclick = () => move(-1);
next.onclick = () => move(1);
chapters.onchange = () => (go(Number(chapters.value)), chapters.blur());
// After a click with the mouse, space should step, and not press that button again.
addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());

// A swipe turns the slide, unless it may be a pinch, or a scroll of a wide table or chart.
addEventListener("touchstart", ({ touches, target }) => {
  const box = target.closest("#side, .chart.scrolls"), scrolls = box && box.scrollWidth > box.clientWidth + 1;
  touch = touches.length === 1 && !scrolls && visualViewport.scale < 1.05 ? touches[0] : null;
}, { capture: true, passive: true });
addEventListener("touchend", ({ changedTouches: [end] }) => {
  if (!touch) return;
  const [across, down] = [end.clientX - touch.clientX, end.clientY - touch.clientY];
  if (Math.abs(across) > Math.max(SWIPE_PX, 2 * Math.abs(down))) move(across < 0 ? 1 : -1);
}, true);
followAddress();
