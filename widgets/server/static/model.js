// The model that anywidget's front-end modules are written against.

const isBinary = (value) => value instanceof ArrayBuffer || ArrayBuffer.isView(value);

function putBuffers(state, paths, buffers) {
  paths.forEach((path, i) => {
    path.slice(0, -1).reduce((holder, key) => holder[key], state)[path.at(-1)] = buffers[i];
  });
  return state;
}

function takeBuffers(value, path, found) {
  if (isBinary(value)) {
    found.push([path, value]);
    return null;
  }
  if (Array.isArray(value)) return value.map((item, i) => takeBuffers(item, [...path, i], found));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, takeBuffers(item, [...path, key], found)]),
  );
}

export class Model {
  #state;
  #transmit;
  #listeners = [];
  #unsaved = new Set();
  #everSet = new Set();

  constructor({ comm, state, buffers }, transmit) {
    const bytes = ({ data }) => Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
    const views = buffers.map((buffer) => new DataView(bytes(buffer).buffer));
    this.comm = comm;
    this.#state = putBuffers(state, buffers.map(({ path }) => path), views);
    this.#transmit = transmit;
  }

  get(name) {
    return this.#state[name];
  }

  set(name, value) {
    this.#unsaved.add(name);
    this.#everSet.add(name);
    this.#change({ [name]: value });
  }

  save_changes() {
    if (!this.#unsaved.size) return;
    const found = [];
    const changed = Object.fromEntries([...this.#unsaved].map((name) => [name, this.#state[name]]));
    const state = takeBuffers(changed, [], found);
    this.#unsaved.clear();
    const data = { method: "update", state, buffer_paths: found.map(([path]) => path) };
    this.#transmit(this.comm, data, found.map(([, buffer]) => buffer));
  }

  send(content, _callbacks, buffers) {
    this.#transmit(this.comm, { method: "custom", content }, buffers ?? []);
  }

  on(events, callback) {
    for (const event of events.split(" ")) this.#listeners.push({ event, callback });
  }

  off(event, callback) {
    const matches = (one) => (!event || one.event === event) && (!callback || one.callback === callback);
    this.#listeners = this.#listeners.filter((one) => !matches(one));
  }

  receive(data, buffers) {
    if (data.method === "custom") this.#emit("msg:custom", data.content, buffers);
    if (data.method === "update") this.#change(putBuffers(data.state, data.buffer_paths ?? [], buffers));
  }

  // The view stays as it is; a new kernel is told what the visitor had changed.
  moveTo(comm) {
    this.comm = comm;
    this.#unsaved = new Set(this.#everSet);
    this.save_changes();
    this.#emit("msg:custom", { type: "reconnected" }, []);
  }

  #change(state) {
    const names = Object.keys(state).filter((name) => state[name] !== this.#state[name]);
    Object.assign(this.#state, state);
    for (const name of names) this.#emit(`change:${name}`, this, state[name]);
    if (names.length) this.#emit("change", this);
  }

  #emit(event, ...values) {
    for (const one of [...this.#listeners]) if (one.event === event) one.callback(...values);
  }
}
