// Presets. Those that ask for a prediction come one at a time: question, try it, outcome.
import { button, element, sentence, setText } from "./dom.js";

export class Prompts {
  constructor(host, presets) {
    const plain = presets.filter((preset) => !preset.predict);
    const asking = presets.filter((preset) => preset.predict);
    Object.assign(this, { host, steps: [...asking, ...plain], asking, position: 0, tried: false });
    this.words = element(".prompt-words", { "aria-live": "polite" });
    this.action = button("", () => this.answer(), {
      class: "xp-button xp-primary",
    });
    const chips = plain.map((preset) => button(preset.label, () => this.go(this.steps.indexOf(preset))));
    this.chips = chips;
    this.node = element(
      ".prompts",
      {},
      chips.length > 0 && element(".buttons", {}, element("span", {}, "Try"), ...chips),
      asking.length > 0 && element(".prompt", {}, this.words, this.action),
    );
    if (asking.length) this.go(0);
  }

  go(position) {
    // A question that is asked again gets back the picture it was first asked over, not its answer.
    const again = this.question && position <= this.position && this.steps[position].predict;
    if (again) this.host.preset(this.steps[position - 1] ?? { values: {} });
    Object.assign(this, { position, tried: false });
    if (this.steps[position].predict) this.render();
    else this.apply();
  }

  // The question's button acts on the question shown, whichever plain preset came since.
  answer() {
    const { position, tried } = this.question;
    if (tried) return this.go((position + 1) % this.asking.length);
    this.position = position;
    this.apply();
  }

  // Shows which plain preset is on screen, until a control changes.
  mark(chip) {
    this.marked?.removeAttribute("aria-current");
    this.marked = chip;
    chip?.setAttribute("aria-current", "true");
  }

  apply() {
    this.tried = true;
    this.host.preset(this.steps[this.position]);
    if (this.steps[this.position].predict) this.render();
    else this.mark(this.chips[this.position - this.asking.length]);
  }

  render() {
    const { label, predict, outcome } = this.steps[this.position];
    this.question = { position: this.position, tried: this.tried };
    const count = this.asking.length > 1 ? ` (${this.position + 1} of ${this.asking.length})` : "";
    const words = this.tried ? { heading: `${label}.`, text: outcome } : { heading: `Predict${count}.`, text: predict };
    this.words.replaceChildren(sentence({ ...words, tone: "plain" }));
    setText(this.action, !this.tried ? "Try it" : this.position + 1 < this.asking.length ? "Next question" : "Ask again");
  }

  // One step forwards or back for a lecturer's clicker. False when there is none left.
  step(direction) {
    if (!this.steps.length) return false;
    if (direction > 0 && !this.tried) this.apply();
    else if (direction < 0 && this.tried && this.steps[this.position].predict) this.go(this.position);
    else if (this.steps[this.position + direction]) this.go(this.position + direction);
    else return false;
    return true;
  }
}
