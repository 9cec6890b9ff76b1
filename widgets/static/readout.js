// The values under the pointer.
import { axisText, shortNumber } from "./scales.js";

function nearest(mark, distance) {
  let best = 0;
  for (let i = 1; i < mark.x.length; i++) if (distance(i) < distance(best)) best = i;
  return best;
}

// Marks with one value at each x; a crowd of paths has too many to list.
export function readable(marks) {
  const kinds = ["line", "band", "bars", "stems", "points"];
  return marks.filter((m) => kinds.includes(m.kind) && m.x.length && (m.y ?? m.low).length === m.x.length);
}

// What follows a colon in a name is for downloads, which have the room.
function nameOf({ name, label, pinned }, i, chart) {
  const brief = (Array.isArray(name) ? name[i] ?? name[0] : name)?.split(": ")[0];
  if (!brief && label) return label;
  return `${pinned ? "pinned " : ""}${brief || chart.y.label || "value"}`;
}

// The pixel column that the readout belongs to and its lines of text, or null.
export function readout(chart, marks, view, px, py) {
  const heatmap = marks.find((mark) => mark.kind === "heatmap");
  if (heatmap) {
    const [column, row] = [Math.round(view.x.invert(px)), Math.round(view.y.invert(py))];
    const value = column >= 0 && column < heatmap.columns ? heatmap.values[row * heatmap.columns + column] : NaN;
    const place = `${axisText(chart.x, column)}, ${axisText(chart.y, row)}`;
    return Number.isFinite(value) ? { px, lines: [place, shortNumber(value)] } : null;
  }
  const found = readable(marks).map((mark) => {
    const across = (i) => Math.abs(view.x(mark.x[i]) - px);
    const up = (i) => (mark.kind === "points" ? Math.abs(view.y(mark.y[i]) - py) / 4 || 0 : 0);
    const i = nearest(mark, (k) => across(k) + up(k));
    return { mark, i, gap: across(i) };
  });
  if (!found.length) return null;
  const closest = found.reduce((best, next) => (next.gap < best.gap ? next : best));
  const x = closest.mark.x[closest.i];
  const text = (value) => axisText({ ...chart.y, ticks: null }, value);
  const lines = [`${chart.x.label.split(/[,:;] /)[0] || "x"} = ${axisText(chart.x, x)}`];
  const named = new Set();
  for (const { mark, i, gap } of found) {
    if (gap > closest.gap + 6) continue;
    const range = Number.isFinite(mark.low?.[i] + mark.high?.[i]) && `${text(mark.low[i])} to ${text(mark.high[i])}`;
    const value = Number.isFinite(mark.y?.[i]) && text(mark.y[i]);
    const words = value && range ? `${value} (${range})` : value || range;
    const name = nameOf(mark, i, chart);
    const repeated = mark.name ? named.has(name) : !mark.label && found.some((other) => other.mark.label && other.mark.colour === mark.colour);
    if (words && !repeated) lines.push(`${name}: ${words}`);
    named.add(name);
  }
  return { px: view.x(x), lines };
}
