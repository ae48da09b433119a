// Gives a promise of Plotly, which is fetched once. It is rejected if a minute is not enough.
function loadPlotly(url) {
  return (window.infogainPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: url });
    const giveUp = () => reject(new Error("plotly.js could not be fetched."));
    script.onload = () => (window.Plotly ? resolve(window.Plotly) : giveUp());
    script.onerror = giveUp;
    setTimeout(giveUp, 60e3);
    document.head.append(script);
  }));
}
