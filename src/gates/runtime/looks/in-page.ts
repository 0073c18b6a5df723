/* Scripts that run in the page. They are text, since the bundler would rewrite a function. */

/** Equal for two pages that must look alike. Tokens, ids and times differ on each visit. */
export const FINGERPRINT = `
(() => {
  const rules = [...document.styleSheets].flatMap((sheet) => {
    try {
      return [...sheet.cssRules].map((rule) => rule.cssText);
    } catch {
      return [];
    }
  });
  const page = document.documentElement.cloneNode(true);
  for (const element of page.querySelectorAll("script, input[type=hidden], meta[name*=csrf], link"))
    element.remove();
  return (rules.join("") + page.outerHTML)
    .replaceAll(location.host, "")
    .replace(/ nonce="[^"]*"/g, "");
})()`;

/** How far the page scrolls sideways, and the outermost element that sticks out. */
export const OVERFLOW = `
new Promise((done) =>
  requestAnimationFrame(() =>
    setTimeout(() => {
      for (const animation of document.getAnimations())
        try {
          animation.finish();
        } catch {}
      const root = document.documentElement;
      const clips = (element) => element && /hidden|clip/.test(getComputedStyle(element).overflowX);
      const pixels =
        clips(root) || clips(document.body)
          ? 0
          : document.scrollingElement.scrollWidth - root.clientWidth;
      const scrollsInside = (element) =>
        element &&
        element !== document.body &&
        (getComputedStyle(element).overflowX !== "visible" || scrollsInside(element.parentElement));
      const wide =
        pixels > 1 &&
        [...document.querySelectorAll("body *")].find(
          (element) =>
            element.getBoundingClientRect().right > root.clientWidth + 1 &&
            !scrollsInside(element.parentElement),
        );
      done({
        pixels,
        element: wide ? wide.cloneNode().outerHTML.replace(/<\\/.*/s, "").slice(0, 4000) : "",
      });
    }),
  ),
)`;

/** The wrapper keeps axe-core from registering with the page's own module loader. */
export const runAxe = (source: string): string => `
(async (define, module) => {
  ${source};
  const rules = axe
    .getRules()
    .filter(
      ({ enabled, tags }) =>
        enabled !== false && !tags.includes("experimental") && !tags.includes("deprecated"),
    );
  const options = {
    preload: false,
    iframes: false,
    selectors: false,
    resultTypes: ["violations"],
    runOnly: rules.map(({ ruleId }) => ruleId),
  };
  const { violations } = await axe.run(
    { exclude: ["nextjs-portal, astro-dev-toolbar, #nuxt-devtools-container"] },
    options,
  );
  return violations
    .map(({ id, help, nodes }) => ({
      id,
      help,
      elements: nodes
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ html }) => html.slice(0, 4000)),
    }))
    .filter(({ elements }) => elements.length > 0);
})()`;
