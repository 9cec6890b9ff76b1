// Shows a page's widgets and keeps them connected to a kernel, taking a new one when need be.

import { clickAgain, markBusy, noteUnsent } from "./clicks.js";
import { Model } from "./model.js";
import { PROTOCOL, decode, encode } from "./wire.js";

const SILENCE_MS = 25_000; // the server speaks every ten seconds
const ANSWER_MS = 5000; // or at once, when spoken to after it went quiet
const STOCK_WATCH_MS = 10_000;
const LONGEST_WAIT_MS = 8000;
const USES = ["pointerdown", "keydown", "wheel", "focus", "dragenter"];
const WORDS = {
  live: "",
  lost: "Connection lost. Reconnecting…",
  back: "Reconnected.",
  resting: "This page is resting. Click or press a key to carry on.",
  waking: "Waking up…",
  full: "The room is full. Waiting for a place…",
  barred: "The class code has changed. Reload this page to enter the new one.",
  broken: "Part of this page could not be shown. Reload to try again.",
};

const status = document.getElementById("sb-status");
const configOf = (page) => JSON.parse(page.getElementById("sb-config").textContent);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
let config = configOf(document);
let socket = null;
let deadline = Infinity; // for hearing from the server
let quiet = false; // behind a hub, the server stops its heartbeats while the page is unused
let failures = 0;
let lastUsed = Date.now();
const waitingForUse = [];

const models = new Map(config.widgets.map((widget) => [widget.comm, new Model(widget, transmit)]));

function say(state) {
  status.dataset.state = state;
  status.textContent = WORDS[state];
  if (state === "back") setTimeout(() => status.dataset.state === "back" && say("live"), 2500);
}

function send(kind, content, buffers) {
  if (socket?.readyState !== WebSocket.OPEN) return;
  socket.send(encode(kind, content, buffers));
  if (quiet) deadline = Date.now() + ANSWER_MS;
  quiet = false;
}

function transmit(comm, data, buffers) {
  if (socket?.readyState !== WebSocket.OPEN) noteUnsent(data.content);
  send("comm_msg", { comm_id: comm, data }, buffers);
}

function hear({ kind, content, buffers }) {
  if (kind === "resting") return recover(true);
  if (kind === "comm_msg") models.get(content.comm_id)?.receive(content.data, buffers);
  else [quiet, failures] = [kind === "quiet", 0]; // it has lasted until a heartbeat
  deadline = quiet ? Infinity : Date.now() + SILENCE_MS;
}

// Resolves to whether the socket opened. If it did, its closing later leads to `recover`.
function connect() {
  const address = new URL(`${config.address}/channels?session_id=page`, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  socket = Object.assign(new WebSocket(address, PROTOCOL), { binaryType: "arraybuffer" });
  [quiet, deadline] = [false, Date.now() + SILENCE_MS];
  socket.onmessage = ({ data }) => hear(decode(data));
  return new Promise((resolve) => {
    socket.onclose = () => resolve(false);
    socket.onopen = () => {
      socket.onclose = () => recover(quiet); // to reconnect unasked would be activity too
      resolve(true);
    };
  });
}

function hangUp() {
  if (!socket) return;
  socket.onclose = socket.onmessage = null;
  socket.close(1000);
  socket = null;
}

function untilUsed() {
  return new Promise((go) => waitingForUse.push(go));
}

function onUse() {
  lastUsed = Date.now();
  if (quiet) send("kernel_info_request", {}); // finds a dead connection before a control needs it
  for (const go of waitingForUse.splice(0)) go();
}

function rest() {
  say("resting");
  return untilUsed();
}

async function recover(resting) {
  hangUp();
  if (resting) await rest();
  say(resting ? "waking" : "lost");
  for (let atOnce = resting; ; atOnce = false) {
    // The random part keeps a whole hall from knocking at the same instant.
    if (!atOnce) await pause(Math.min(LONGEST_WAIT_MS, 250 * 2 ** failures++) * (0.5 + Math.random() / 2));
    if (await rejoin().catch(() => say("lost"))) break;
  }
  say("back");
  clickAgain();
}

async function rejoin() {
  const patience = new AbortController();
  setTimeout(() => patience.abort(), 90_000);
  const response = await fetch(location.pathname + location.search, {
    headers: { "Sandbox-Replaces": config.kernel },
    signal: patience.signal,
  });
  const waking = response.ok && status.dataset.state === "waking";
  if (!waking) say({ 403: "barred", 503: "full" }[response.status] ?? "lost");
  if (!response.ok) return false;
  const old = config.widgets;
  const fresh = configOf(new DOMParser().parseFromString(await response.text(), "text/html"));
  const scripts = (widgets) => widgets.map(({ script }) => script).join();
  if (scripts(fresh.widgets) !== scripts(old)) location.reload(); // the lesson has been edited
  config = { ...fresh, widgets: old };
  if (!(await connect())) return false;
  const moved = new Map(old.map(({ comm }, i) => [fresh.widgets[i].comm, models.get(comm)]));
  config = fresh;
  models.clear();
  moved.forEach((model, comm) => models.set(comm, model));
  markBusy();
  moved.forEach((model, comm) => model.moveTo(comm));
  return true;
}

function loadStyle(href) {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
  document.head.append(link);
  return new Promise((resolve) => (link.onload = link.onerror = resolve));
}

// As in Jupyter, each widget has its own instance of its module. One download serves them all.
async function load({ script }, place) {
  const module = await import(`${script}#${place}`);
  const widget = module.default ?? module;
  return typeof widget === "function" ? widget() : widget;
}

async function show() {
  const places = document.querySelectorAll(".sb-widget");
  const shown = config.widgets.map(({ comm }) => models.get(comm));
  const styles = new Set(config.widgets.map(({ style }) => style).filter(Boolean));
  const [opened, modules] = await Promise.all([
    connect(),
    Promise.all(config.widgets.map(load)),
    ...[...styles].map(loadStyle),
  ]);
  if (opened) say("live");
  else recover(false);
  const { signal } = new AbortController();
  await Promise.all(
    modules.map(async (widget, i) => {
      const el = document.createElement("div");
      places[i].replaceChildren(el);
      await widget.initialize?.({ model: shown[i], signal });
      await widget.render?.({ model: shown[i], el, signal });
    }),
  );
}

// Voila's front end reconnects by itself, but gives no sign when its kernel has gone. An unused
// page does not ask, since a hub would take that for activity.
async function watchStockKernel() {
  say("live");
  for (;;) {
    const unused = Date.now() - lastUsed > STOCK_WATCH_MS;
    await (unused ? untilUsed() : pause(5000));
    const response = await fetch(config.address).catch(() => null);
    if (response?.status === 404) {
      if (!unused) await rest();
      return location.reload();
    }
    say(response?.ok ? "live" : "lost");
  }
}

function start() {
  for (const name of USES) addEventListener(name, onUse, { capture: true, passive: true });
  if (config.stock) return watchStockKernel();
  // After a laptop's sleep the socket may look open though the server has long since let go.
  setInterval(() => {
    if (socket?.readyState === WebSocket.OPEN && Date.now() > deadline) recover(false);
  }, 1000);
  addEventListener("pagehide", hangUp);
  addEventListener("pageshow", ({ persisted }) => persisted && recover(false));
  show().catch((error) => {
    say("broken");
    throw error;
  });
}

if (document.getElementById("sb-old-browser").hidden) start();
