// Runs before the first paint, so that a dark page never flashes white.
(() => {
  const KEY = "sandbox-theme";
  const SWITCH = '[data-sandbox-action="theme"]';
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");

  // Storage throws where a browser is set to keep no site data.
  function stored(theme) {
    try {
      if (theme) localStorage.setItem(KEY, theme);
      return localStorage.getItem(KEY);
    } catch {
      return theme;
    }
  }

  function apply(chosen = stored()) {
    const dark = chosen ? chosen === "dark" : system.matches;
    root.dataset.theme = dark ? "dark" : "light";
    document.querySelector(`header ${SWITCH}`)?.setAttribute("aria-pressed", dark);
  }

  apply();
  system.addEventListener("change", () => apply());
  addEventListener("storage", () => apply());
  addEventListener("DOMContentLoaded", () => apply());
  addEventListener("click", ({ target }) => {
    if (target.closest?.(SWITCH)) apply(stored(root.dataset.theme === "dark" ? "light" : "dark"));
  });
})();
