// Small conveniences on top of plain HTML controls.
(() => {
  // Each metric shows only its own parameters.
  const metric = document.querySelector("select[name=metric]");
  const showParameters = () => {
    for (const input of document.querySelectorAll("[data-for-metrics]")) {
      input.closest(".field").hidden = !input.dataset.forMetrics.split(" ").includes(metric.value);
    }
  };
  metric?.addEventListener("change", showParameters);
  if (metric) showParameters();

  // A new competition starts in its organizer's zone. The suggested times, given in UTC, move along.
  const zoneField = document.querySelector("form[data-guess-zone] select[name=time_zone]");
  const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (zoneField && [...zoneField.options].some((option) => option.value === ownZone)) {
    const HOUR = 3600000;
    const offset = (moment) => new Date(moment).getTimezoneOffset() * 60000;
    zoneField.value = ownZone;
    for (const input of zoneField.form.querySelectorAll("[type=datetime-local]")) {
      let moment = Date.parse(`${input.defaultValue}Z`);
      // When the clocks go back an hour comes twice, and the form refuses a time in it.
      if (offset(moment - HOUR) < offset(moment + HOUR)) moment -= 2 * HOUR;
      if (input.defaultValue) input.value = new Date(moment - offset(moment)).toISOString().slice(0, 16);
    }
  }

  // On a phone the tabs scroll sideways.
  const tab = document.querySelector(".tabs [aria-current=page]");
  tab?.parentElement.scrollTo(tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2, 0);

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") document.querySelector("details.menu[open] > summary")?.click();
  });

  document.addEventListener("click", async (event) => {
    for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu.contains(event.target);
    const button = event.target.closest("[data-copy]");
    if (!button) return;
    const source = document.getElementById(button.dataset.copy);
    getSelection().selectAllChildren(source);
    // The clipboard API exists only on https and localhost; elsewhere the text is left selected.
    await navigator.clipboard?.writeText(source.textContent);
    button.textContent = navigator.clipboard ? "Copied" : "Press Ctrl-C";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
})();
