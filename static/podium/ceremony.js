// Final places fill from the bottom. Above them wait the teams not yet placed, in their public order.
(() => {
  const script = JSON.parse(document.getElementById("script").textContent);
  const [list, caption, podium, lastStep] = ["places", "caption", "podium", "last-step"].map((id) => document.getElementById(id));
  const places = script.final.length;
  const rows = new Map();
  let step = 0;

  function span(tag, className, textContent) {
    return Object.assign(document.createElement(tag), { className, textContent });
  }

  function put(line, slot, className, remark) {
    const row = rows.get(line.id);
    row.className = className;
    row.style.setProperty("--slot", slot);
    const place = className || step === 0 ? line.rank : "?";
    row.replaceChildren(span("span", "place", place), span("bdi", "", line.team), span("small", "", remark), span("span", "score", line.score));
  }

  function draw() {
    const placed = script.final.slice(places - step);
    const waiting = script.public.filter(({ id }) => !placed.some((line) => line.id === id)).slice(0, places - step);
    for (const row of rows.values()) {
      row.className = "away";
      row.style.setProperty("--slot", 11);
    }
    waiting.forEach((line, slot) => put(line, slot, "", step ? `public rank ${line.rank}` : ""));
    for (const line of placed) {
      const move = line.move > 0 ? `▲ ${line.move}` : line.move < 0 ? `▼ ${-line.move}` : "held its place";
      put(line, line.rank - 1, line === placed[0] ? "final newest" : "final", move);
    }
    caption.textContent = step ? `Place ${placed[0].rank}: ${placed[0].team}` : "The public leaderboard";
    lastStep.querySelector("[data-step='1']").textContent = step >= places - 1 ? "Name the winner and publish" : "Next";
  }

  function go(by) {
    if (list.hidden) return;
    if (by > 0 && step >= places - 1) return lastStep.requestSubmit();
    step = Math.max(0, step + by);
    draw();
  }

  for (const { id } of [...script.public, ...script.final]) {
    if (!rows.has(id)) rows.set(id, list.appendChild(document.createElement("li")));
  }
  draw();

  document.addEventListener("keydown", (event) => {
    const by = { " ": 1, ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
    // A held key, Enter on the button too, must not run through to the step that cannot be undone.
    if (event.repeat) return event.preventDefault();
    if (!by || (event.key === " " && event.target.matches("button"))) return;
    event.preventDefault();
    go(by);
  });
  lastStep.addEventListener("click", (event) => event.target.dataset.step && go(Number(event.target.dataset.step)));
  document.body.addEventListener("revealed", () => {
    [list.hidden, lastStep.hidden, podium.hidden] = [true, true, false];
    caption.textContent = places ? `The winner is ${script.final[0].team}` : "No team was ranked";
  });
})();
