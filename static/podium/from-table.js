// Each change to the plan is reviewed by the server. Only the review is swapped, so nothing that is being typed is lost.
(() => {
  const form = document.getElementById("from-table");
  const review = document.getElementById("review");
  const fields = form.elements;

  function showWhatApplies() {
    const splits = [fields.split.value, fields.public_split.value];
    for (const part of form.querySelectorAll("[data-for-split]")) part.hidden = !splits.includes(part.dataset.forSplit);
    const classes = form.querySelector("[data-for-classes]");
    classes.hidden = fields.labels.disabled = !classes.dataset.forClasses.split(" ").includes(fields.metric.value);
    fields.replace_ids.closest(".field").hidden = !fields.id_column.value;
    for (const box of fields.drop) box.disabled = [fields.target.value, fields.id_column.value].includes(box.value);
  }

  function takeSuggestions() {
    const values = JSON.parse(document.getElementById("new-values")?.textContent ?? "{}");
    for (const [name, value] of Object.entries(values)) {
      if (name === "drop") for (const box of fields.drop) box.checked = value.includes(box.value);
      else if (fields[name].type === "checkbox") fields[name].checked = value;
      else fields[name].value = value ?? "";
    }
    // This one does not bubble: it shows the metric's parameters without asking for another review.
    fields.metric.dispatchEvent(new Event("change"));
    showWhatApplies();
  }

  document.getElementById("plan").addEventListener("change", (event) => {
    event.target.classList.remove("is-invalid");
    document.getElementById(`${event.target.id}_error`)?.remove();
    document.getElementById("not-made")?.classList.add("invisible");
    showWhatApplies();
    review.classList.add("opacity-50");
    htmx.trigger(review, "review");
  });
  review.addEventListener("htmx:afterSwap", () => {
    review.classList.remove("opacity-50");
    takeSuggestions();
  });

  // A large table takes some seconds, in which a second click would make a second draft.
  const create = fields.create;
  const label = create.textContent;
  form.addEventListener("submit", (event) => {
    if (form.ariaBusy === "true") return event.preventDefault();
    form.ariaBusy = "true";
    create.textContent = "Writing the files…";
  });
  addEventListener("pageshow", () => {
    form.ariaBusy = "false";
    create.textContent = label;
    showWhatApplies();
  });
  showWhatApplies();
})();
