// Pages that keep themselves current: no polls from hidden tabs, no lost typing, and rows that glide to their new places.
(() => {
  const rows = () => document.querySelectorAll("[id^=team-]");
  const top = (row) => row.getBoundingClientRect().top + scrollY;
  const still = matchMedia("(prefers-reduced-motion: reduce)");
  const typedIn = (field) => (field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue);
  const holdsTyping = (root) => [...root.querySelectorAll("form[method=post] :is(input, textarea)")].some(typedIn);
  let before = new Map();
  let leaving = false;

  // The competition has opened, closed or been revealed, or its deadline has moved.
  document.addEventListener("phase-changed", () => {
    const notice = document.getElementById("phase-notice");
    const undisturbed = !leaving && !holdsTyping(document) && !document.querySelector("form[aria-busy=true]");
    if ("reloadable" in notice.dataset && notice.hidden && undisturbed) location.reload();
    else notice.hidden = false;
  });
  // A reload would cancel the link that the reader has just followed.
  addEventListener("beforeunload", () => {
    leaving = true;
    setTimeout(() => (leaving = false), 5000);
  });

  document.addEventListener("htmx:beforeRequest", (event) => {
    if (document.hidden && event.target.matches("[hx-trigger*=every]")) event.preventDefault();
  });
  document.addEventListener("htmx:beforeSwap", (event) => {
    const { target } = event.detail;
    if (target.hasAttribute("hx-get") && holdsTyping(target)) {
      event.detail.shouldSwap = false;
      setTimeout(() => htmx.trigger(target, "try-again"), 2000);
    }
    if (!event.detail.shouldSwap) return;
    before = new Map([...rows()].map((row) => [row.id, { row, top: top(row), score: row.querySelector(".score")?.textContent }]));
  });
  document.addEventListener("htmx:afterSwap", () => {
    for (const row of still.matches ? [] : rows()) {
      const old = before.get(row.id);
      if (!old || old.row === row) continue;
      row.animate({ transform: [`translateY(${old.top - top(row)}px)`, "none"] }, { duration: 600, easing: "ease-in-out" });
      if (old.score !== row.querySelector(".score")?.textContent) row.animate({ backgroundColor: ["#f5b30166", "transparent"] }, 3000);
    }
    before.clear();
  });
})();
