/* Scripts that run in the page. They are text, since the bundler would rewrite a function. */

export const SHOWS_SOMETHING = `
(function shows(root) {
  return [...root.querySelectorAll("*")].some((element) => {
    if (element.shadowRoot && element.localName !== "nextjs-portal" && shows(element.shadowRoot))
      return true;
    const { width, height } = element.getBoundingClientRect();
    if (
      !width ||
      !height ||
      !element.checkVisibility({ opacityProperty: true, visibilityProperty: true })
    )
      return false;
    const hasText = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    return (
      hasText ||
      element.matches(
        "img, svg, canvas, video, iframe, embed, object, input, select, textarea, button",
      ) ||
      getComputedStyle(element).backgroundImage.includes("url(")
    );
  });
})(document)`;

/** The text of a development server's error overlay, or null when there is none. */
export const OVERLAY_TEXT = `
(() => {
  const overlay =
    document.querySelector("vite-error-overlay, #webpack-dev-server-client-overlay") ??
    document.querySelector("nextjs-portal")?.shadowRoot?.querySelector("[data-nextjs-dialog]") ??
    document.querySelector("[data-nextjs-dialog]");
  if (!overlay) return null;
  const parts = [
    ...(overlay.shadowRoot?.querySelectorAll(".message, .file") ?? []),
    ...overlay.querySelectorAll("[id$=errors_desc]"),
  ];
  const shown = parts.length > 0 ? parts : [overlay.contentDocument?.body ?? overlay];
  return shown.map((part) => part.innerText).join("\\n");
})()`;

export const ASKS_FOR_PASSWORD = `
[...document.querySelectorAll("input[type=password]")].some((field) => field.checkVisibility())`;

/** Resolves after a time in which the page changed nothing, or after three such times at most. */
export const untilStill = (ms: number): string => `
new Promise((done) => {
  let timer = setTimeout(done, ${ms});
  const observer = new MutationObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(done, ${ms});
  });
  observer.observe(document, { childList: true, subtree: true });
  setTimeout(() => {
    observer.disconnect();
    done();
  }, ${ms * 3});
})`;

export const READ_SESSION_STORAGE = "[location.origin, Object.entries(sessionStorage)]";

export const fillSessionStorage = (origin: string, entries: [string, string][]): string =>
  `if (location.origin === ${JSON.stringify(origin)})
  for (const [key, value] of ${JSON.stringify(entries)}) sessionStorage.setItem(key, value);`;
