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

/** The visible part of a page as plain markup, with shadow trees, frames and fields' values. */
export const READ_SHOWN = `
(() => {
  const escaped = (text) => text.replace(/[&<"]/g, (sign) => "&#" + sign.charCodeAt(0) + ";");
  const markup = (node) => {
    if (node.nodeType === 3) return escaped(node.data);
    if (node.nodeType !== 1) return "";
    if (!node.checkVisibility() && getComputedStyle(node).display !== "contents") return "";
    const tag = node.localName;
    if (tag === "input") return '<input type="' + node.type + '" value="' + escaped(node.value) + '">';
    const attributes = ["role", "class", "id"]
      .map((name) => " " + name + '="' + escaped(node.getAttribute(name) ?? "") + '"')
      .join("");
    const slotted = node.assignedNodes?.() ?? [];
    const parent = node.contentDocument?.body ?? node.shadowRoot ?? node;
    const children = slotted.length > 0 ? slotted : [...parent.childNodes];
    const inner = tag === "textarea" ? escaped(node.value) : children.map(markup).join("");
    return "<" + tag + attributes + ">" + inner + "</" + tag + ">";
  };
  const { body, contentType: type } = document;
  const plain = () => body?.querySelector("pre")?.textContent ?? "";
  return { url: location.href, type, text: /html/.test(type) && body ? markup(body) : plain() };
})()`;
