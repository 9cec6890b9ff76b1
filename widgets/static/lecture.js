// Lecture mode: one experiment fills the screen, and keys step through presets and experiments.
import { element } from "./dom.js";

const KEYS = "→ ← steps · ↓ ↑ experiments · Space play · N new sample · P pin · T theory · Esc leave";

export class Lecture {
  constructor(host) {
    this.host = host;
    this.home = host.node.parentNode;
    this.home.style.minHeight = `${host.node.offsetHeight}px`; // the page behind keeps its place
    this.dialog = element(
      "dialog.lecture",
      { "aria-label": host.setup.title, tabindex: -1, onkeydown: (event) => this.key(event), onclose: () => this.dialog.open || this.leave() },
      host.node,
      element(".keys", {}, KEYS),
    );
    this.home.append(this.dialog);
    this.dialog.showModal();
    this.dialog.focus();
    this.onFullscreen = () => document.fullscreenElement || this.leave();
    document.addEventListener("fullscreenchange", this.onFullscreen);
    // Entering full screen covers the dialog, so it is shown again afterwards.
    if (!document.fullscreenElement) document.documentElement.requestFullscreen?.().then(() => this.raise(), () => {});
  }

  raise() {
    if (this.host.lecture !== this) return void document.exitFullscreen().catch(() => {});
    this.dialog.close();
    this.dialog.showModal();
    this.dialog.focus();
  }

  leave(next) {
    const { host } = this;
    if (host.lecture !== this) return;
    document.removeEventListener("fullscreenchange", this.onFullscreen);
    this.dialog.replaceWith(host.node);
    this.home.style.minHeight = "";
    host.setLecture(null);
    if (next) return next.toggleLecture();
    if (document.fullscreenElement) document.exitFullscreen();
    host.buttons.lecture.focus();
  }

  neighbour(direction) {
    const all = [...document.querySelectorAll(".xp-live:not(.xp-questions)")];
    const next = all[all.indexOf(this.host.node) + direction];
    if (next) this.leave(next.experiment);
  }

  key(event) {
    const { host } = this;
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("dialog") !== this.dialog) return;
    // Inputs keep the keys that they use themselves; a clicker's page keys always work.
    const typing = target.matches("input[type=text], textarea, select");
    const taken = typing || (key.startsWith("Arrow") && target.matches("input")) || (key === " " && target.matches("button, summary, input:not([type=range])"));
    if (taken && !key.startsWith("Page")) return;
    const step = (direction) => () => host.prompts.step(direction) || this.neighbour(direction);
    const action = {
      pagedown: step(1),
      arrowright: step(1),
      pageup: step(-1),
      arrowleft: step(-1),
      arrowdown: () => this.neighbour(1),
      arrowup: () => this.neighbour(-1),
      " ": () => host.play(),
      n: () => host.newSample(),
      p: () => host.togglePin(),
      t: () => host.toggleTheory(),
    }[key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
