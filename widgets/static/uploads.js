// The visitor's files. The tab holds them, so that a new kernel or a reloaded page gets them again.
// Only the tab's own storage is used: on a shared computer, nothing is left for the next visitor.
import { uniqueId } from "./dom.js";

const MOST_STORED_BYTES = 3e6; // as base 64, most of what a browser lets a tab store

function stored(key) {
  try {
    return sessionStorage.getItem(key);
  } catch {
    return null;
  }
}

function store(key, text) {
  try {
    sessionStorage.removeItem(key);
    if (text) sessionStorage.setItem(key, text);
  } catch {
    // Storage is full or blocked, so after a reload the file is asked for.
  }
}

function toText(bytes) {
  const parts = [];
  for (let i = 0; i < bytes.length; i += 8192) parts.push(String.fromCharCode(...bytes.subarray(i, i + 8192)));
  return btoa(parts.join(""));
}

export class Uploads {
  constructor(connection, experiment, say) {
    // `held` has, by control, a file's name and key, and the file or else the problem with it.
    Object.assign(this, { connection, say, held: new Map(), key: `files ${location.pathname} ${experiment}` });
  }

  get any() {
    return this.held.size > 0;
  }

  // What a frame must be made from. A kernel that lacks one of these says so, and makes none.
  get wanted() {
    return Object.fromEntries([...this.held].map(([control, { name, key }]) => [control, { name, key }]));
  }

  get problem() {
    return [...this.held.values()].find(({ problem }) => problem)?.problem;
  }

  awaits(control, name) {
    const entry = this.held.get(control);
    return entry?.name === name && !entry.file;
  }

  // A copy is held, since the file on the disk may change or go.
  async hold({ name: control, limit }, file) {
    const entry = { name: file.name, key: uniqueId() };
    const bytes = file.size <= limit && (await file.arrayBuffer().catch(() => null));
    if (bytes) entry.file = new File([bytes], file.name);
    else if (file.size > limit) entry.problem = `${file.name} is larger than the limit of ${Math.round(limit / 1e6)} MB. Keep only the dates and the column that you need.`;
    else entry.problem = `${file.name} could not be read. Choose it again.`;
    this.held.set(control, entry);
    store(`${this.key} ${control}`, bytes && file.size <= MOST_STORED_BYTES && `:${toText(new Uint8Array(bytes))}`);
  }

  forget(controls = [...this.held.keys()]) {
    for (const control of controls) {
      this.held.delete(control);
      store(`${this.key} ${control}`);
    }
    this.keep(this.settings);
  }

  keep(settings) {
    this.settings = this.any ? settings : undefined;
    store(this.key, this.any && JSON.stringify({ files: this.wanted, settings }));
  }

  // Takes up what the tab held before a reload.
  restore() {
    const { files = {}, settings } = JSON.parse(stored(this.key) ?? "{}");
    this.settings = settings;
    for (const [control, entry] of Object.entries(files)) {
      const text = stored(`${this.key} ${control}`);
      const file = text && new File([Uint8Array.from(atob(text.slice(1)), (c) => c.charCodeAt(0))], entry.name);
      this.held.set(control, { ...entry, file });
    }
  }

  // Resolves to whether it is worth asking for the frame again.
  async send(controls) {
    for (const control of controls) {
      const entry = this.held.get(control);
      if (!entry) continue;
      if (!entry.file) return false;
      const progress = (share) => this.say(`Sending ${entry.name}: ${Math.round(100 * share)}%`);
      const { error, lost } = await this.connection.upload(control, entry, progress);
      if (lost) break;
      if (error) Object.assign(entry, { file: null, problem: error });
      else this.say(`Reading ${entry.name}…`);
    }
    return true;
  }
}
