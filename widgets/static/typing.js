// Numbers as people type them. Nothing becomes another number without a remark that says so.

const PLAIN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;

function written(value) {
  return String(value).replace("-", "−");
}

// A comma may mark decimals or thousands, so "1,005" has two readings.
function readings(text) {
  const found = [text.replace(",", "."), GROUPED.test(text) && text.replaceAll(",", "")];
  return found.filter((reading) => PLAIN.test(reading)).map(Number).filter(Number.isFinite);
}

// The bound that a value breaks, in words. One that is only there to keep it positive is called 0.
function broken(value, { low, high, above, below }) {
  if (value <= 0 && low > 0 && low < 1e-9) return "above 0";
  const bounds = [["at least", low, value < low], ["at most", high, value > high], ["above", above, value <= above], ["below", below, value >= below]];
  const [words, bound] = bounds.find(([, , breaks]) => breaks) ?? [];
  return words && `${words} ${written(bound)}`;
}

// The value to use, if any, and a remark for whoever typed it, if that is not plainly what they typed.
export function readNumber(typed, { min, max, whole, beyond, valid }) {
  const text = typed.trim().replace(/[−–]/g, "-");
  if (!text) return {};
  const all = readings(text);
  if (!all.length) return { remark: `“${typed}” is not a number.` };
  const fitting = all.length > 1 ? all.filter((v) => (whole ? Number.isInteger(v) && v === all[1] : v >= min && v <= max)) : all;
  if (fitting.length !== 1) return { remark: `“${typed}” could be ${all.map(written).join(" or ")}. Type it without a comma.` };
  const [meant] = fitting;
  const value = beyond ? meant : Math.max(min, Math.min(max, whole ? Math.round(meant) : meant));
  const bound = broken(value, valid ?? {});
  if (bound) return { remark: `It must be ${bound}, so “${typed}” was not used.` };
  if (value === meant) return { value, remark: all.length > 1 && !whole ? `“${typed}” was read as ${written(value)}.` : "" };
  const rule = meant < min || meant > max ? `It goes from ${written(min)} to ${written(max)}` : "It is a whole number";
  return { value, remark: `${rule}, so “${typed}” became ${written(value)}.` };
}
