// Polled fragments: no requests from hidden tabs, and rows that glide to their new places.
(() => {
  const rows = () => document.querySelectorAll("[id^=team-]");
  const top = (row) => row.getBoundingClientRect().top + scrollY;
  const still = matchMedia("(prefers-reduced-motion: reduce)");
  let before = new Map();

  document.addEventListener("htmx:beforeRequest", (event) => {
    if (document.hidden && event.target.matches("[hx-trigger*=every]")) event.preventDefault();
  });
  document.addEventListener("htmx:beforeSwap", (event) => {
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
