// A chart's menu of downloads.
import { button, element } from "./dom.js";

const FORMATS = { png: "PNG", svg: "SVG", pdf: "PDF", csv: "Data (CSV)" };

export function downloadMenu(download) {
  const summary = element("summary", { title: "Download" }, "↓");
  const close = () => {
    summary.focus(); // left on a hidden button, the focus would take the lecture's keys with it
    menu.open = false;
  };
  const items = Object.entries(FORMATS).map(([format, words]) =>
    button(words, () => {
      close();
      download(format);
    }),
  );
  const closeUnlessWithin = (node) => (menu.open &&= menu.contains(node));
  const onPress = (event) => closeUnlessWithin(event.composedPath()[0]);
  const onKey = (event) => {
    if (event.key !== "Escape" || !menu.open) return;
    event.preventDefault(); // or it would end a lecture too
    event.stopPropagation();
    close();
  };
  const ontoggle = () => {
    const change = menu.open ? "addEventListener" : "removeEventListener";
    document[change]("pointerdown", onPress, true);
    document[change]("keydown", onKey, true); // wherever the focus is
  };
  // Safari gives a pressed button no focus. It goes to something around it, such as the lecture.
  const onfocusout = ({ relatedTarget }) => relatedTarget && !relatedTarget.contains(menu) && closeUnlessWithin(relatedTarget);
  const menu = element("details.menu", { ontoggle, onfocusout, onkeydown: onKey }, summary, element(".menu-items", {}, ...items));
  return { menu, summary };
}
