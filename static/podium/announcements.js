// The announcement bar. It asks every few seconds whether what it shows is current, except while the tab is hidden.
(() => {
  const POLL_MS = 4000;
  // Longer than the pause between a board's polls, so that the bar asks only when those stop.
  const STAND_BY_MS = 8000;
  const bar = document.getElementById("announcement-bar");
  const items = () => [...bar.querySelectorAll(".announcement")];
  const dismissed = () => localStorage.getItem(bar.dataset.memory)?.split(" ") ?? [];
  let timer;

  function showUndismissed() {
    for (const item of items()) item.hidden = dismissed().includes(item.dataset.version);
  }

  function schedule(delay) {
    clearTimeout(timer);
    if (!document.hidden) timer = setTimeout(poll, delay);
  }

  function checkPhase(phase) {
    if (phase && phase !== bar.dataset.phase) document.dispatchEvent(new Event("phase-changed"));
  }

  async function poll() {
    try {
      const headers = { "If-None-Match": `"${bar.dataset.version}"` };
      const reply = await fetch(bar.dataset.poll, { headers, cache: "no-store", signal: AbortSignal.timeout(15000) });
      if (reply.status === 404) return; // The reader has lost access.
      checkPhase(reply.headers.get("Competition-Phase"));
      if (reply.status === 200) {
        const shown = items().map((item) => item.dataset.version);
        htmx.swap(bar, await reply.text(), { swapStyle: "innerHTML" });
        bar.dataset.version = reply.headers.get("Announcements-Version");
        for (const item of items()) item.classList.toggle("fresh", !shown.includes(item.dataset.version));
        showUndismissed();
      }
    } catch {
      // Offline, or the server is restarting. The next poll catches up.
    }
    schedule(POLL_MS);
  }

  document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr } }) => {
    const version = xhr.getResponseHeader("Announcements-Version");
    if (version === null) return;
    checkPhase(xhr.getResponseHeader("Competition-Phase"));
    schedule(version === bar.dataset.version ? STAND_BY_MS : 0);
  });
  bar.addEventListener("click", (event) => {
    const item = event.target.closest("[data-dismiss]")?.closest(".announcement");
    if (!item) return;
    localStorage.setItem(bar.dataset.memory, [item.dataset.version, ...dismissed()].slice(0, 50).join(" "));
    showUndismissed();
  });
  document.addEventListener("visibilitychange", () => schedule(0));
  addEventListener("storage", showUndismissed);
  showUndismissed();
  schedule(POLL_MS);
})();
