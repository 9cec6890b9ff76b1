// The page's address holds every experiment's state: #name.control=value&...&v=1.
// The version comes last, so a link that was cut short is known to be damaged.

function hashPairs() {
  return new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

// In a notebook editor the address belongs to the editor.
export function ownsAddress() {
  return !document.querySelector(".jp-NotebookPanel");
}

// The values that the address gives an experiment, or null if the link is damaged.
export function readAddress(name, version) {
  const pairs = ownsAddress() ? hashPairs() : new URLSearchParams();
  if (String(pairs) && pairs.get("v") !== String(version)) return null;
  const own = [...pairs].filter(([key]) => key.startsWith(`${name}.`));
  return Object.fromEntries(own.map(([key, text]) => [key.slice(name.length + 1), parsed(text)]));
}

export function writeAddress(name, version, values) {
  if (!ownsAddress()) return;
  const pairs = readAddress(name, version) ? hashPairs() : new URLSearchParams();
  for (const key of [...pairs.keys()]) {
    if (key === "v" || key.startsWith(`${name}.`)) pairs.delete(key);
  }
  for (const [key, value] of Object.entries(values)) {
    pairs.set(`${name}.${key}`, parsed(value) === value && typeof value === "string" ? value : JSON.stringify(value));
  }
  pairs.set("v", version);
  history.replaceState(history.state, "", `${location.pathname}${location.search}#${pairs}`);
}

// Without the query, where an access token would be. It opens at the experiment `shown`, if any.
export function shareableLink(shown) {
  const place = shown ? `${encodeURIComponent(shown)}._show=true&` : "";
  return `${location.origin}${location.pathname}#${place}${location.hash.slice(1)}`;
}
