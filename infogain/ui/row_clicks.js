// Plotly reports a click only on a point that it has seen hovered, and takes a second one to unselect.
// So the row is found from where the click fell, which also serves a row's name and a bar of no length.
export default function ({ data, setTriggerValue }) {
  function onClick(event) {
    const plot = event.target.closest?.(`.st-key-${data.chart}`)?.querySelector(".nsewdrag");
    if (!plot) return;
    const { top, height } = plot.getBoundingClientRect();
    const row = data.rows[Math.floor(((event.clientY - top) / height) * data.rows.length)];
    if (row !== undefined) setTriggerValue("picked", [row]);
  }
  window.addEventListener("click", onClick, true);
  window.infogainStopPicking?.();
  window.infogainStopPicking = () => window.removeEventListener("click", onClick, true);
  return window.infogainStopPicking;
}
