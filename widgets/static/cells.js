// A file's raw cells. A click, or Enter, names a cell's row or column as a part of the table.
import { button, element, same, setChanged, setText, uniqueId } from "./dom.js";

const PARTS = { first_row: "first row", last_row: "last row", date_column: "dates", column: "values" };
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0], PageUp: [-10, 0], PageDown: [10, 0], Home: [-1e6, 0], End: [1e6, 0] };

const within = (index, list) => list[Math.max(0, Math.min(list.length - 1, index))];

export class Cells {
  constructor({ label }, host) {
    Object.assign(this, { host, part: "first_row", content: {} });
    const group = uniqueId();
    const chips = Object.entries(PARTS).map(([part, words]) => {
      const input = element("input", { type: "radio", name: group, checked: part === this.part, onchange: () => this.ask(part) });
      return element("label", {}, input, element("span", {}, words));
    });
    const automatic = () => host.change(Object.fromEntries(Object.keys(PARTS).map((part) => [part, ""])));
    this.summary = element("span", { role: "status" });
    this.note = element(".chart-note");
    this.table = element("table", { role: "grid", "aria-label": label, onclick: ({ target }) => this.choose(target), onkeydown: (event) => this.key(event) });
    this.window = element(".cells-window", {}, this.table);
    this.node = element(
      "details.cells",
      { ontoggle: () => this.reveal() },
      element("summary", {}, element("strong", {}, `${label}: `), this.summary),
      element(".cells-bar", {}, element("fieldset.options.chips", {}, element("legend", {}, "Choose what to name, then click a cell of it"), ...chips), button("Find them for me", automatic)),
      this.window,
      this.note,
    );
  }

  follow({ content }) {
    const before = this.content;
    this.content = content;
    setText(this.summary, content.summary);
    setText(this.note, content.note);
    if (!same(content.rows, before.rows)) this.build();
    this.mark();
    if (content.needed) this.node.open = true;
  }

  build() {
    const { rows, letters } = this.content;
    const held = this.table.contains(document.activeElement) && this.placeOf(this.current);
    const cell = (tag, text, attributes) => element(tag, { tabindex: -1, title: text.length > 20 && text, ...attributes }, text);
    this.heads = letters.map((text) => cell("th", text, { scope: "col" }));
    this.rows = rows.map(([number, cells], i) => {
      const skips = i > 0 && number > rows[i - 1][0] + 1;
      return element(skips ? "tr.after-gap" : "tr", {}, cell("th", String(number), { scope: "row" }), ...cells.map((text) => cell("td", text)));
    });
    const corner = element("th", { scope: "col" }, "row");
    this.table.replaceChildren(element("thead", {}, element("tr", {}, corner, ...this.heads)), element("tbody", {}, ...this.rows));
    this.shown = rows;
    const row = held ? rows.findIndex(([number]) => number === held.row) : 0;
    this.moveTo(within((held?.column ?? 0) + 1, within(row, this.rows).cells), held);
    if (!held) this.reveal();
  }

  mark() {
    const { marked, letters } = this.content;
    const roles = letters.map((_, j) => ["date_column", "column"].find((part) => marked[part].includes(j)) ?? "");
    this.heads.forEach((head, j) => setText(head, roles[j] ? `${letters[j]} · ${PARTS[roles[j]]}` : letters[j]));
    this.shown.forEach(([number], i) => {
      const [head, ...cells] = this.rows[i].cells;
      const outside = number < (marked.first_row ?? 0) || number > (marked.last_row ?? Infinity);
      const ends = [number === marked.first_row && "first", number === marked.last_row && "last"].filter(Boolean);
      setText(head, [...ends, number].join(" · "));
      setChanged(this.rows[i].dataset, { outside: String(outside) });
      cells.forEach((cell, j) => setChanged(cell.dataset, { part: outside ? "" : roles[j] }));
    });
  }

  ask(part) {
    this.part = part;
    if (part.endsWith("_row")) this.reveal(part);
  }

  // Scrolls to the table's first or last row, or else to the file's.
  reveal(end = "first_row") {
    if (this.table.contains(document.activeElement)) return;
    const marked = this.shown.findIndex(([number]) => number === this.content.marked[end]);
    const i = marked < 0 && end === "last_row" ? this.rows.length - 1 : Math.max(marked, 0);
    this.window.scrollTop = within(i - 3, this.rows).offsetTop - this.rows[0].offsetTop;
    this.moveTo(this.rows[i].cells[1], false);
  }

  // A heading has only a row or only a column.
  placeOf(cell) {
    return { row: this.shown[this.rows.indexOf(cell.parentNode)]?.[0], column: cell.cellIndex ? cell.cellIndex - 1 : undefined };
  }

  // The grid is one stop of the Tab key.
  moveTo(cell, focus) {
    if (this.current) this.current.tabIndex = -1;
    this.current = Object.assign(cell, { tabIndex: 0 });
    if (focus) cell.focus();
  }

  choose(target) {
    const cell = target.closest("[tabindex]");
    if (!this.table.contains(cell)) return;
    this.moveTo(cell, true);
    const { row, column } = this.placeOf(cell);
    const value = this.part.endsWith("_row") ? row && String(row) : column;
    if (value !== undefined) this.host.change({ [this.part]: value });
  }

  key(event) {
    const move = MOVES[event.key];
    if (!move && event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    event.stopPropagation(); // a lecture has its own use for these keys
    if (!move) return this.choose(this.current);
    const row = within(this.rows.indexOf(this.current.parentNode) + move[0], this.rows);
    this.moveTo(within(Math.max(1, this.current.cellIndex + move[1]), row.cells), true);
  }
}
