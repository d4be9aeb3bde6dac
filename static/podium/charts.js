// Draws each <figure class="chart"> from the description beside its canvas; see podium/web/charts.py.
(() => {
  const drawn = new Map();
  const clock = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
  const token = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
  const number = (value) => Number(value.toPrecision(8)).toString();

  // Ticks on round minutes, hours or days of the reader's clock.
  function roundTimes(scale) {
    const room = Math.max(2, scale.chart.width / 150);
    const minutes = [1, 5, 15, 30, 60, 180, 360, 720, 1440, 2880, 10080, 40320, 524160];
    const step = 60000 * minutes.find((size) => (scale.max - scale.min) / 60000 / size <= room);
    const offset = new Date(scale.min).getTimezoneOffset() * 60000;
    scale.ticks = [];
    for (let value = Math.ceil((scale.min - offset) / step) * step + offset; value <= scale.max; value += step) scale.ticks.push({ value });
    if (!scale.ticks.length) scale.ticks.push({ value: scale.min });
  }

  function axis({ title, time, whole, ...rest }) {
    const ticks = time ? { callback: (value) => clock.format(value), maxRotation: 0 } : {};
    return {
      type: "linear",
      bounds: time ? "data" : "ticks",
      afterBuildTicks: time ? roundTimes : undefined,
      title: { display: Boolean(title), text: title },
      ticks: whole ? { precision: 0 } : ticks,
      grid: { color: token("--bs-border-color") },
      ...rest,
    };
  }

  function dataset({ label, points, style = "points", color, size }, index) {
    const ink = token(`--series-${color ?? (index % 6) + 1}`);
    return {
      label: label.length > 28 ? `${label.slice(0, 27)}…` : label,
      data: points.map(([x, y, name]) => ({ x, y, name })),
      showLine: style !== "points",
      stepped: style === "steps",
      pointRadius: style === "points" || points.length === 1 ? (size ?? (points.length > 200 ? 2 : 4)) : 0,
      pointHitRadius: 8,
      borderWidth: 2,
      borderColor: ink,
      backgroundColor: ink,
      clip: 9,
    };
  }

  function draw(figure) {
    const spec = JSON.parse(figure.querySelector("script").textContent);
    const label = ({ raw, dataset }) =>
      `${raw.name || dataset.label}: ${spec.x.time ? clock.format(raw.x) : number(raw.x)}, ${number(raw.y)}`;
    Chart.defaults.color = token("--bs-secondary-color");
    Chart.defaults.font.family = token("--bs-body-font-family");
    return new Chart(figure.querySelector("canvas"), {
      type: "scatter",
      data: { datasets: spec.series.map(dataset) },
      options: {
        animation: false,
        maintainAspectRatio: false,
        layout: { padding: 9 },
        scales: { x: axis(spec.x), y: axis(spec.y) },
        plugins: {
          legend: { display: spec.series.length > 1, position: "bottom", labels: { boxWidth: 10, boxHeight: 10 } },
          tooltip: { callbacks: { label, title: () => "" } },
        },
      },
    });
  }

  function refresh(all) {
    for (const [figure, chart] of drawn) {
      if (figure.isConnected && !all) continue;
      chart.destroy();
      drawn.delete(figure);
    }
    for (const figure of document.querySelectorAll("figure.chart")) {
      if (!drawn.has(figure)) drawn.set(figure, draw(figure));
    }
  }

  refresh();
  document.addEventListener("htmx:afterSettle", () => refresh());
  document.addEventListener("theme-changed", () => refresh(true));
})();
