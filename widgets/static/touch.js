// A finger on a slider. Browsers move the thumb as soon as it lands, even if it goes on to scroll.
// So on touch screens the input takes no pointer (see controls.css), and its track decides.
import { element } from "./dom.js";

const SIDEWAYS_PX = 8;
const THUMB_PX = 16;

// `remember` is called as a press begins, and returns a function that undoes what follows.
// The track's `pointing` tells a mouse or a finger from a key or a screen reader.
export function touchTrack(range, remember) {
  let [press, slid] = [null, false];

  function slideTo({ clientX }) {
    const { left, width } = range.getBoundingClientRect();
    const [min, max, before] = [Number(range.min), Number(range.max), range.value];
    range.value = min + ((max - min) * (clientX - left - THUMB_PX / 2)) / (width - THUMB_PX); // the input rounds and limits it
    if (range.value !== before) range.dispatchEvent(new Event("input"));
  }

  function onpointerdown(event) {
    track.pointing = true;
    if (event.target === range || event.button) return;
    press = { id: event.pointerId, x: event.clientX, y: event.clientY, sliding: event.pointerType === "mouse", undo: remember() };
    track.setPointerCapture(press.id);
    if (press.sliding) slideTo(event);
  }

  function onpointermove(event) {
    if (event.pointerId !== press?.id) return;
    press.sliding ||= Math.abs(event.clientX - press.x) > Math.max(SIDEWAYS_PX, Math.abs(event.clientY - press.y));
    if (press.sliding) slideTo(event);
  }

  // The browser has taken the gesture for a scroll or a pinch.
  function onpointercancel() {
    if (press?.sliding) press.undo();
    onpointerup();
  }

  function onpointerup() {
    [slid, press, track.pointing] = [press?.sliding, null, false];
  }

  function onmousedown(event) {
    if (event.target === range) return;
    event.preventDefault(); // or the focus would leave again, and a drag would select text
    range.focus({ preventScroll: true });
  }

  // A tap. After a slide, the click that follows would undo a catch.
  const onclick = (event) => event.target === range || slid || slideTo(event);
  const track = element(".track", { onpointerdown, onpointermove, onpointerup, onpointercancel, onmousedown, onclick }, range);
  return track;
}
