// A table of the browser's own text fields, which keep every key however busy the page is. The browser owns
// the cells: it takes them from the server once, and sends them all back after each finished edit.
const PAUSE_MS = 300;
const KEYS = "Arrows, Tab and Enter move. Control+Delete removes the row. Escape, then Tab, leaves the table.";

function render({ data, parentElement, setStateValue, signal, fail }) {
  if (parentElement.grid) return;
  const grid = (parentElement.grid = drawGrid(parentElement.querySelector(".grid"), data, signal));
  let timer, unsent;
  const send = () => {
    clearTimeout(timer);
    if (unsent) setStateValue("rows", unsent);
    unsent = null;
  };
  // A copy waits for the pause, so that the server never sees half of the next word.
  const finishEdit = () => {
    if (!grid.isChanged) return;
    [unsent, grid.isChanged] = [structuredClone(grid.rows), false];
    clearTimeout(timer);
    timer = setTimeout(send, PAUSE_MS);
  };
  for (const [type, handle] of Object.entries(gridHandlers(grid, finishEdit, send))) {
    const guarded = (event) => {
      try {
        handle(event);
      } catch (error) {
        finishEdit();
        send();
        fail(error);
      }
    };
    grid.body.addEventListener(type, guarded, { signal });
  }
}

function append(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Draws the rows and a blank one below them. Only rows in view or in use have fields, since thousands slow each key.
function drawGrid(frame, { names, rows, maxRows }, signal) {
  const table = append(frame, "table", { ariaLabel: "Cells to edit", ariaDescription: KEYS });
  const [head, body] = [table.createTHead().insertRow(), table.createTBody()];
  append(head, "th", { scope: "col", ariaLabel: "Row" });
  names.forEach((name, column) => {
    const longest = Math.max(4, name.length, ...rows.map((row) => row[column].length));
    const title = append(head, "th", { scope: "col", textContent: name, title: name });
    title.style.width = title.style.minWidth = `${Math.min(longest, 30) + 3}ch`;
  });

  const fields = (line) => [...line.querySelectorAll("input")];
  const label = (line) => {
    const number = line.sectionRowIndex + 1;
    line.querySelector("span").textContent = number > grid.rows.length ? "+" : number;
    line.querySelector("button").ariaLabel = `Remove row ${number}`;
    line.querySelector("button").hidden = number > grid.rows.length;
    fields(line).forEach((field, column) => (field.ariaLabel = `${names[column]}, row ${number}`));
  };
  const fill = (line) => {
    if (line.cells.length || !line.isConnected) return line;
    const start = append(line, "th", { scope: "row" });
    append(start, "span");
    append(start, "button", { textContent: "×", title: "Remove this row (Ctrl+Delete)", tabIndex: -1 });
    for (const value of grid.rows[line.sectionRowIndex] ?? blank()) {
      append(line.insertCell(), "input", { value, tabIndex: -1, autocomplete: "off", autocapitalize: "off", spellcheck: false });
    }
    label(line);
    return line;
  };
  const follow = ({ target: line, isIntersecting }) => {
    if (isIntersecting) fill(line);
    else if (!line.querySelector("[tabindex='0']")) line.replaceChildren();
  };
  const watcher = new IntersectionObserver((changes) => changes.forEach(follow), { root: frame, rootMargin: "100px" });
  signal.addEventListener("abort", () => watcher.disconnect());
  const blank = () => names.map(() => "");
  const fitLines = () => {
    while (body.rows.length < grid.rows.length + (grid.rows.length < maxRows)) watcher.observe(body.insertRow());
    for (const line of body.rows) if (line.cells.length) label(line);
  };

  const grid = {
    body,
    maxRows,
    width: names.length,
    rows: structuredClone(rows),
    isChanged: false,
    field: (row, column) => body.rows[row] && fields(fill(body.rows[row]))[column],
    write(row, column, block) {
      const before = grid.rows.length;
      block.forEach((cells, down) => {
        (grid.rows[row + down] ??= blank()).splice(column, cells.length, ...cells);
        const shown = body.rows[row + down] ? fields(body.rows[row + down]) : [];
        shown.slice(column, column + cells.length).forEach((field, across) => {
          if (field.value !== cells[across]) field.value = cells[across];
        });
      });
      grid.isChanged = true;
      if (grid.rows.length > before) fitLines();
    },
    remove(row) {
      grid.rows.splice(row, 1);
      body.deleteRow(row);
      if (!grid.rows.length) grid.rows.push(blank());
      grid.isChanged = true;
      fitLines();
    },
  };
  fitLines();
  [...body.rows].slice(0, 15).forEach(fill);
  grid.field(0, 0).tabIndex = 0;
  return grid;
}

// The rows of a block copied from a spreadsheet, which puts quotes round a cell that holds a tab or a line break.
function blockIn(text) {
  const block = [[]];
  const lines = text.replace(/\r\n?/g, "\n").replace(/\n?$/, "\n");
  for (const [, quoted, plain, end] of lines.matchAll(/(?:"((?:[^"]|"")*)"|([^\t\n]*))([\t\n])/g)) {
    block.at(-1).push(plain ?? quoted.replaceAll('""', '"'));
    if (end === "\n") block.push([]);
  }
  return block.slice(0, -1);
}

// By event, what the keys, the mouse and the clipboard do. They follow a spreadsheet's habits.
function gridHandlers(grid, finishEdit, send) {
  let tabStop = grid.field(0, 0);
  let textBefore; // What Escape puts back.
  let firstTabbed; // The column that Enter returns to after a run of Tabs.
  let isWorking = false; // Until then Tab passes the table by, and does not visit every cell.
  const placeOf = (part) => [part.closest("tr").sectionRowIndex, Math.max(0, part.closest("td, th").cellIndex - 1)];
  const moveTo = (row, column) => {
    const field = grid.field(row, column);
    field?.focus({ preventScroll: true });
    field?.select();
    field?.scrollIntoView({ block: "nearest", inline: "nearest" });
    return field;
  };
  const remove = (row, column) => {
    if (row >= grid.rows.length) return;
    moveTo(row + 1, column) ?? moveTo(row - 1, column);
    grid.remove(row);
    finishEdit();
  };

  return {
    focusin({ target }) {
      if (!target.matches("input")) return;
      tabStop.tabIndex = -1;
      (tabStop = target).tabIndex = 0;
      const [row, column] = placeOf(target);
      textBefore = grid.rows[row]?.[column] ?? "";
    },
    focusout({ target, relatedTarget }) {
      target.setCustomValidity?.("");
      finishEdit();
      if (grid.body.contains(relatedTarget)) return;
      if (document.hasFocus()) isWorking = false;
      send();
    },
    input({ target }) {
      target.setCustomValidity("");
      grid.write(...placeOf(target), [[target.value]]);
    },
    mousedown(event) {
      [isWorking, firstTabbed] = [true, undefined];
      if (!event.target.matches("input, button") || event.target === document.activeElement) return;
      event.preventDefault(); // The first click selects the text, and the second places the caret.
      if (event.target.matches("input")) moveTo(...placeOf(event.target));
    },
    click({ target, detail }) {
      // The second click of a double click would remove the row that moved up.
      if (target.matches("button") && detail < 2) remove(...placeOf(target));
    },
    paste(event) {
      const block = blockIn(event.clipboardData.getData("text/plain"));
      if (!event.target.matches("input") || block.flat().length < 2) return;
      event.preventDefault();
      const [row, column] = placeOf(event.target);
      const isTooWide = block.some((cells) => column + cells.length > grid.width);
      if (isTooWide || row + block.length > Math.max(grid.maxRows, grid.rows.length)) {
        const reason = isTooWide ? "runs past the last column" : `would make more than ${grid.maxRows} rows`;
        event.target.setCustomValidity(`Nothing was pasted: from this cell, the block ${reason}.`);
        return event.target.reportValidity();
      }
      grid.write(row, column, block);
      textBefore = block[0][0];
      finishEdit();
    },
    keydown(event) {
      const { key, target: field } = event;
      if (!field.matches("input") || event.isComposing || event.altKey || event.metaKey || key === "Shift") return;
      const [row, column] = placeOf(field);
      const [atStart, atEnd] = [field.selectionStart === 0, field.selectionEnd === field.value.length];
      const [isSelected, isCaret] = [atStart && atEnd, field.selectionStart === field.selectionEnd];
      const step = event.shiftKey ? -1 : 1;
      if (key !== "Tab") isWorking = key !== "Escape";

      if (event.ctrlKey) {
        if (key !== "Delete" || !isSelected) return;
        remove(row, column);
      } else if (key === "Tab") {
        const next = row * grid.width + column + step;
        if (!isWorking || !moveTo(Math.floor(next / grid.width), next % grid.width)) return;
        firstTabbed = Math.min(firstTabbed ?? column, next % grid.width);
      } else if (key === "Enter") {
        finishEdit();
        moveTo(row + step, firstTabbed ?? column);
        firstTabbed = undefined;
      } else if (key === "Escape") {
        if (grid.isChanged) grid.write(row, column, [[textBefore]]);
        field.select();
      } else if (key === "F2") {
        field.selectionStart = field.value.length;
      } else {
        const move = {
          ArrowUp: [-1, 0],
          ArrowDown: [1, 0],
          ArrowLeft: (isSelected || (isCaret && atStart)) && [0, -1],
          ArrowRight: (isSelected || (isCaret && atEnd)) && [0, 1],
        }[key];
        if (!move || event.shiftKey) return;
        finishEdit();
        moveTo(row + move[0], column + move[1]);
        firstTabbed = undefined;
      }
      event.preventDefault();
    },
  };
}
