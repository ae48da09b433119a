// A Plotly chart that stays on the page and is drawn once per change. Streamlit's own is replaced, and drawn three times.
const OFF_SCREEN_DELAY_MS = 700;

// Fits a figure to a page's `host`, and gives the size to draw it at. Its meta holds the widths that suit it.
function fitOnPage({ layout: { height, meta } }, host) {
  const width = Math.min(Math.max(host.clientWidth, meta?.min_width ?? 0), meta?.max_width ?? 1e9);
  host.firstChild.style.width = `${width}px`;
  host.classList.toggle("scrolls", width > host.clientWidth + 30);
  return { width, height };
}

function rowOf(plot, label) {
  const { orientation, customdata } = plot.data[0];
  return orientation === "h" ? customdata?.[label.__data__.x] : undefined;
}

// In a tree of nested boxes, gives a class to the box at `address` and to those on the way to it from the root.
function markWay(plot, address, name) {
  for (const box of plot.querySelectorAll(".bars .point")) {
    const [{ trace }] = box.closest(".bars").__data__;
    const own = trace.meta === "nested" && trace.customdata[box.__data__.i];
    box.classList.toggle(name, Boolean(own && address) && (own === "root" || `${address}.`.startsWith(`${own}.`)));
    if (name === "on-way") box.classList.toggle("marked", own === address);
  }
}

// Highlights the label of `value`. It only sets a class, so the chart is not drawn again.
function mark(plot, value) {
  const values = {
    ".annotation": (label) => plot.layout.annotations[label.dataset.index].name,
    ".ytick": (label) => rowOf(plot, label),
  };
  for (const [labels, valueOf] of Object.entries(values))
    for (const label of plot.querySelectorAll(labels)) label.classList.toggle("marked", valueOf(label) === value);
  markWay(plot, value, "on-way");
}

function mount(parent, signal, fail) {
  const host = parent.querySelector(".chart");
  const plot = host.firstChild;
  const chart = { isNear: false, drawn: "" };

  const draw = async () => {
    clearTimeout(chart.timer);
    const Plotly = await loadPlotly(chart.data.script);
    await document.fonts.ready;
    const { figure, enlarge } = chart.data;
    const room = `${host.clientWidth} ${enlarge && host.clientHeight}`;
    if (host.clientWidth && (room !== chart.room || figure !== chart.drawn)) {
      // On a first drawing or a resize, labels would fly in from the corner.
      host.classList.toggle("glides", room === chart.room);
      Object.assign(chart, { room, drawn: figure });
      const { data, layout } = JSON.parse(figure);
      const size = (enlarge ? fitFigure : fitOnPage)({ data, layout }, host);
      const isFirst = !plot.on;
      await Plotly.react(plot, data, { ...layout, ...size, template: template(host) }, { displayModeBar: false, doubleClick: false });
      if (isFirst) {
        plot.on("plotly_click", ({ points }) => chart.click(points[0].customdata));
        // Plotly looks under the pointer only every 50 ms, so a quick click would take the point before.
        plot.addEventListener("pointerdown", () => Plotly.Fx.unhover(plot), true);
        plot.addEventListener("click", ({ target }) => target.closest(".ytick") && chart.click(rowOf(plot, target.closest(".ytick"))));
        plot.on("plotly_hover", ({ points }) => markWay(plot, points[0].customdata, "pointed"));
        plot.on("plotly_unhover", () => markWay(plot, "", "pointed"));
        plot.on("plotly_icicleclick", ({ points }) => (chart.click(points[0].id), false));
      }
    }
    if (plot.layout) mark(plot, chart.data.marked);
    host.removeAttribute("aria-busy");
  };
  chart.draw = () => draw().catch((error) => signal.aborted || fail(error));
  // A chart that is off the screen is drawn later, so that it does not hold up a step.
  chart.update = () => {
    clearTimeout(chart.timer);
    if (chart.isNear) chart.draw();
    else chart.timer = setTimeout(chart.draw, OFF_SCREEN_DELAY_MS);
  };
  const saver = parent.querySelector(".save-chart");
  const save = async (format) => {
    await chart.draw();
    await saveChart(host, chart.data, format);
  };
  saver.addEventListener("click", ({ target }) => target.value && save(target.value).catch(console.error), { signal });
  const sight = new IntersectionObserver((entries) => {
    chart.isNear = entries.at(-1).isIntersecting;
    chart.update();
  });
  const size = new ResizeObserver(chart.update);
  [sight, size].forEach((observer) => observer.observe(host));
  chart.take = withPreviews((data) => {
    if (chart.data?.figure !== data.figure) host.setAttribute("aria-busy", "true");
    chart.data = data;
    host.setAttribute("aria-label", data.alt);
    saver.classList.toggle("on-stage", Boolean(data.enlarge));
    host.classList.toggle("clickable", data.isClickable);
    chart.update();
  }, signal);
  signal.addEventListener("abort", () => {
    clearTimeout(chart.timer);
    [sight, size].forEach((observer) => observer.disconnect());
    window.Plotly?.purge(plot);
  });
  return chart;
}

function render({ data, parentElement, setTriggerValue, signal, fail }) {
  const chart = (parentElement.chart ??= mount(parentElement, signal, fail));
  chart.click = (values) => {
    const [value] = [values].flat();
    if (!data.isClickable || value === undefined) return;
    setTriggerValue("clicked", value);
    announce(`${data.name}:${value}`);
  };
  chart.take(data);
}
