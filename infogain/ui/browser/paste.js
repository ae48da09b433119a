// Sends the server a pasted block that is a whole table. The grid has no room for extra columns, and would
// take the header for a row.
function render({ data, parentElement, setTriggerValue, signal }) {
  if (!parentElement.hear) addEventListener("paste", (event) => parentElement.hear(event), { capture: true, signal });
  parentElement.hear = (event) => {
    const inGrid = document.activeElement?.closest(".grid, [data-testid=stDataFrame]");
    const inField = document.activeElement?.matches("input:not(.grid input), textarea");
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
  };
}
