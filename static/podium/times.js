// Shows each <time> in its reader's zone, and keeps countdowns running.
(() => {
  const day = { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" };
  const formats = {
    full: new Intl.DateTimeFormat(undefined, { ...day, year: "numeric", timeZoneName: "short" }),
    short: new Intl.DateTimeFormat(undefined, day),
  };
  // Deadlines go by the server's clock, which the reader's may not match.
  const arrived = performance.timeOrigin + (performance.getEntriesByType("navigation")[0]?.responseStart ?? 0);
  const skew = Date.parse(document.documentElement.dataset.now) - arrived;
  const now = () => Date.now() + (Math.abs(skew) > 2000 ? skew : 0);

  function relative(moment) {
    const ahead = Math.round((moment - now()) / 1000);
    const seconds = Math.abs(ahead);
    const [days, hours, minutes] = [seconds / 86400, (seconds / 3600) % 24, (seconds / 60) % 60].map(Math.floor);
    if (ahead <= 0) {
      if (days > 30) return formats.full.format(moment);
      return days ? `${days} d ago` : hours ? `${hours} h ago` : minutes ? `${minutes} min ago` : "just now";
    }
    if (days) return `in ${days} d ${hours} h`;
    return hours ? `in ${hours} h ${minutes} min` : `in ${minutes} min ${seconds % 60} s`;
  }

  function clock(moment) {
    const seconds = Math.max(0, Math.ceil((moment - now()) / 1000));
    const days = Math.floor(seconds / 86400);
    return (days ? `${days} d ` : "") + new Date(seconds * 1000).toISOString().slice(11, 19);
  }

  function write(root, selector) {
    for (const element of root.querySelectorAll(selector)) {
      const moment = new Date(element.dateTime);
      const text = formats[element.dataset.style]?.format(moment) ?? { relative, clock }[element.dataset.style](moment);
      if (element.textContent !== text) element.textContent = text;
      element.title ||= formats.full.format(moment);
    }
  }

  write(document, "time[data-style]");
  document.addEventListener("htmx:afterSwap", () => write(document, "time[data-style]"));
  setInterval(() => write(document, "time:is([data-style=relative], [data-style=clock])"), 1000);
})();
