// A click whose request found no kernel, as on a resting page, is made again once there is one.

let current = null; // its phase is 0 once it is over
let unheard = null;

addEventListener("click", (event) => (current = event), true);

// Called for each message that could not be sent. A frame is asked for again in any case.
export function noteUnsent(content) {
  if (current?.eventPhase && content && content.type !== "frame") unheard = current.target;
}

// An experiment stays busy until a new kernel has been given its files and its state.
export function markBusy() {
  unheard?.closest(".xp-live")?.setAttribute("aria-busy", true);
}

export function clickAgain() {
  const busy = unheard?.closest(".xp-live[aria-busy=true]");
  if (busy) {
    const observer = new MutationObserver(() => {
      observer.disconnect();
      clickAgain();
    });
    return observer.observe(busy, { attributeFilter: ["aria-busy"] });
  }
  const target = unheard;
  unheard = null;
  target?.click();
}
