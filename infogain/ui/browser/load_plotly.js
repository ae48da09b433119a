function plotly(path) {
  window.infogainPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: path });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => reject(delete window.infogainPlotly);
    document.head.append(script);
  });
  return window.infogainPlotly;
}
