// Jupyter's binary WebSocket protocol: a count of offsets, the offsets, then the parts.

export const PROTOCOL = "v1.kernel.websocket.jupyter.org";

const encoder = new TextEncoder();
const decoder = new TextDecoder();
const session = Math.random().toString(36).slice(2);
let sent = 0;

function bytesOf(buffer) {
  return ArrayBuffer.isView(buffer)
    ? new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.byteLength)
    : new Uint8Array(buffer);
}

export function encode(kind, content, buffers = []) {
  const header = { msg_id: `${session}-${++sent}`, msg_type: kind, session };
  const texts = [header, {}, {}, content].map((part) => JSON.stringify(part));
  const parts = [...["shell", ...texts].map((text) => encoder.encode(text)), ...buffers.map(bytesOf)];
  const offsets = [8 * (parts.length + 2)];
  for (const part of parts) offsets.push(offsets.at(-1) + part.length);
  const message = new Uint8Array(offsets.at(-1));
  const view = new DataView(message.buffer);
  [offsets.length, ...offsets].forEach((value, i) => view.setUint32(8 * i, value, true));
  parts.forEach((part, i) => message.set(part, offsets[i]));
  return message;
}

export function decode(message) {
  const view = new DataView(message);
  const number = (i) => view.getUint32(8 * i, true);
  // Each part is a copy, so that typed arrays over it are aligned.
  const parts = Array.from({ length: number(0) - 1 }, (_, i) =>
    message.slice(number(i + 1), number(i + 2)),
  );
  const json = (i) => JSON.parse(decoder.decode(parts[i]));
  const buffers = parts.slice(5).map((part) => new DataView(part));
  return { kind: json(1).msg_type, content: json(4), buffers };
}
