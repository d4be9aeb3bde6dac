// KaTeX is large, so it loads only on pages that hold a formula.
(() => {
  const folder = new URL("../vendor/katex/", document.currentScript.src);
  let loaded;

  function load() {
    const script = Object.assign(document.createElement("script"), { src: new URL("katex.min.js", folder) });
    const style = Object.assign(document.createElement("link"), { rel: "stylesheet", href: new URL("katex.min.css", folder) });
    document.head.append(style, script);
    return new Promise((resolve) => (script.onload = resolve));
  }

  async function typeset() {
    if (!document.querySelector(".math:not(.typeset)")) return;
    await (loaded ??= load());
    for (const element of document.querySelectorAll(".math:not(.typeset)")) {
      const source = element.textContent;
      const displayMode = element.classList.contains("block");
      element.classList.add("typeset");
      if (displayMode) element.tabIndex = 0;
      try {
        katex.render(source, element, { displayMode, maxSize: 10, strict: "ignore" });
      } catch {
        element.textContent = source;
      }
    }
  }

  typeset();
  document.addEventListener("htmx:afterSwap", typeset);
})();
