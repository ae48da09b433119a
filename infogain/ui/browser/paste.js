// The grid cannot grow sideways and knows no header, so a block that is a table in itself goes to the server.
export default function ({ data, setTriggerValue }) {
  function onPaste(event) {
    const inGrid = document.activeElement?.closest("[data-testid=stDataFrame]");
    const inField = document.activeElement?.matches("input, textarea");
    if (inField || !(inGrid || data.isBlank)) return;
    const block = event.clipboardData.getData("text/plain");
    const lines = block.trim().split(/\r?\n/);
    const first = block.split(/\r?\n/)[0].split("\t").map((cell) => cell.trim());
    const isWhole = data.isBlank ? /[\t,;]/.test(lines[0]) : first.join("\t") === data.names.join("\t");
    if (lines.length > 1 && (isWhole || first.length > data.names.length)) {
      event.preventDefault();
      event.stopImmediatePropagation();
      dispatchEvent(new CustomEvent("infogain pasted", { detail: new File([block], "pasted.tsv") }));
      setTriggerValue("pasted", block);
    }
  }
  window.addEventListener("paste", onPaste, true);
  window.infogainStopPasting?.();
  window.infogainStopPasting = () => window.removeEventListener("paste", onPaste, true);
  return window.infogainStopPasting;
}
