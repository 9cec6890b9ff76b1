// Presets. Those that ask for a prediction come one at a time: question, try it, outcome.
// A question or an outcome is shown only over its own picture.
import { button, element, patch, same, sentence, setText } from "./dom.js";

export class Prompts {
  constructor(host) {
    const { presets } = host.setup;
    const plain = presets.filter((preset) => !preset.predict);
    const asking = presets.filter((preset) => preset.predict);
    // `showing` is whether the picture on screen is that of the step at `position`.
    Object.assign(this, { host, steps: [...asking, ...plain], asking, position: 0, tried: false, showing: false });
    this.words = element(".prompt-words", { "aria-live": "polite" });
    this.action = button("", () => this.answer(), { class: "xp-button xp-primary" });
    this.chips = plain.map((preset, i) => button(preset.label, () => this.go(asking.length + i, true)));
    const faults = presets.filter(({ fault }) => fault);
    this.node = element(
      ".prompts",
      {},
      ...faults.map(({ label, fault }) => sentence({ heading: `The preset “${label}” has a mistake:`, text: fault, tone: "warning" })),
      plain.length > 0 && element(".buttons", {}, element("span", {}, "Try"), ...this.chips),
      asking.length > 0 && element(".prompt", {}, this.words, this.action),
    );
  }

  get finished() {
    return this.tried && this.position === this.steps.length - 1;
  }

  // Notes for the tab whether a question put the picture there, and returns the last such note.
  // Not in history.state, which Chromium loses if a reload meets a change of address.
  noteStaged(staged) {
    const key = `staged ${location.pathname} ${this.host.setup.name}`;
    try {
      const before = sessionStorage.getItem(key);
      if (staged) sessionStorage.setItem(key, "yes");
      else sessionStorage.removeItem(key);
      return Boolean(before);
    } catch {
      return false; // storage is blocked, so a reload keeps the picture
    }
  }

  // Begins at the first step, over the values of an address. Returns the values to show:
  // a reload drops a question's picture, which a link keeps.
  open(given) {
    const reloaded = !this.opened && performance.getEntriesByType("navigation")[0]?.type === "reload";
    const values = this.noteStaged(false) && reloaded ? seedOf(given) : given;
    const { defaults } = this.host.setup;
    const start = { ...seedOf(values), ...this.asking[0]?.start };
    const agrees = (name) => same(values[name] ?? defaults[name], start[name] ?? defaults[name]);
    this.opened = true;
    this.show(0, false, Object.keys({ ...values, ...start }).every(agrees));
    return values;
  }

  // For a new audience. A picture that the lecturer prepared stays until the first step.
  rewind() {
    if (!this.showing || !this.asking.length) this.show(0, false, false);
    else if (this.tried || this.position > 0) this.go(0, false);
  }

  // These controls have changed, or any may have. A new sample leaves most words true.
  changed(names) {
    if (!this.showing) return;
    const { start, values } = this.steps[this.position] ?? {};
    const fixedSeed = "seed" in { ...start, ...values };
    if (names?.every((name) => name === "seed" && !fixedSeed)) return;
    this.noteStaged(false);
    this.show(this.position, this.tried, false);
  }

  // A step keeps the sample that the prediction was made on.
  go(position, tried) {
    const { host } = this;
    const { start, values, keeps, own_data, predict } = this.steps[position];
    if (own_data) host.forgetFiles();
    this.showing = false;
    host.reset({ ...(keeps ? host.state : seedOf(host.state)), ...start, ...(tried && values) });
    this.noteStaged(predict);
    this.show(position, tried, true);
  }

  // The question's button acts on the question shown, whichever plain preset came since.
  answer() {
    const { position, tried, showing } = this.question;
    if (tried) this.go((position + 1) % this.asking.length, false);
    else this.go(position, showing);
  }

  // One step forwards or back for a lecturer's clicker. False when there is none left.
  step(direction) {
    const { position, tried, showing, steps } = this;
    if (!steps.length) return false;
    const next = steps[position + direction];
    if (direction > 0 && !tried) this.go(position, showing || !steps[position].predict);
    else if (direction < 0 && tried && steps[position].predict) this.go(position, false);
    else if (next) this.go(position + direction, direction < 0 || !next.predict);
    else return false;
    return true;
  }

  show(position, tried, showing) {
    Object.assign(this, { position, tried, showing });
    this.chips.forEach((chip, i) => {
      if (showing && tried && position === this.asking.length + i) chip.setAttribute("aria-current", "true");
      else chip.removeAttribute("aria-current");
    });
    if (!this.asking.length) return;
    this.question = position < this.asking.length ? { position, tried, showing } : { ...this.question, showing: false };
    const [words, action] = this.wording(this.question);
    patch(this.words, [sentence({ ...words, tone: "plain" })]);
    setText(this.action, action);
  }

  wording({ position, tried, showing }) {
    const { length } = this.asking;
    const { label, predict, outcome } = this.asking[position];
    const onwards = position + 1 < length ? "Next question" : "Ask again";
    if (tried && showing) return [{ heading: `${label}.`, text: outcome }, onwards];
    if (tried && position + 1 === length) return [{ text: "That was the last question. Explore as you like." }, onwards];
    const heading = length > 1 ? `Predict (${position + tried + 1} of ${length}).` : "Predict.";
    if (showing) return [{ heading, text: predict }, "Try it"];
    return [{ heading, text: "This question starts from a picture of its own." }, tried ? onwards : "Show the question"];
  }
}

function seedOf({ seed }) {
  return seed === undefined ? {} : { seed };
}
