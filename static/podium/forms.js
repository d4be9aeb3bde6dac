// Forms marked data-async are sent in the background: uploads show progress, and an error leaves all as it was typed.
(() => {
  function part(form, className, make) {
    return form.querySelector(`.${className}`) ?? form.appendChild(Object.assign(make(), { className }));
  }

  function showError(form, message) {
    const box = part(form, "form-error", () => document.createElement("div"));
    box.role = "alert";
    box.textContent = message;
    box.scrollIntoView({ block: "nearest" });
  }

  function showProgress(form, request) {
    const bar = part(form, "upload-progress", () => document.createElement("progress"));
    bar.ariaLabel = "Upload";
    request.upload.onprogress = (event) => (bar.value = event.loaded / event.total);
    request.upload.onload = () => bar.removeAttribute("value"); // The server is working now.
    request.addEventListener("loadend", () => bar.remove());
  }

  function proceed(form, reply) {
    if (reply.location) {
      const samePage = new URL(reply.location, location).pathname === location.pathname;
      if (samePage || "stay" in form.dataset) location.replace(location.href.split("#")[0]);
      else location.assign(reply.location);
    } else if (reply.follow) {
      form.reset();
      htmx.ajax("GET", reply.follow, { target: form.dataset.follow, swap: "innerHTML" });
    } else {
      form.reset();
      htmx.trigger(document.body, reply.trigger);
    }
  }

  function send(form, submitter) {
    if (form.ariaBusy === "true") {
      return form.querySelector("[data-send-at-once]") && showError(form, "That file was not sent, as another was on its way. Send it again.");
    }
    const request = new XMLHttpRequest();
    form.querySelector(".form-error")?.remove();
    if (form.querySelector("[type=file]")) showProgress(form, request);
    request.open("POST", form.getAttribute("action") ?? location.href);
    request.setRequestHeader("Accept", "application/json");
    request.responseType = "json";
    request.addEventListener("loadend", () => {
      form.ariaBusy = "false";
      if (request.status === 200 && request.response) return proceed(form, request.response);
      showError(form, request.response?.message ?? "The server did not answer. Check your connection and try again.");
      // Choosing the same file again must count as a change, since that is what sends it.
      if (form.querySelector("[data-send-at-once]")) form.querySelector("[type=file]").value = "";
    });
    request.send(new FormData(form, submitter));
    form.ariaBusy = "true";
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.dataset.confirm && !confirm(form.dataset.confirm)) return event.preventDefault();
    if (!("async" in form.dataset)) return;
    event.preventDefault();
    send(form, event.submitter);
  });

  // A file dropped anywhere on the page goes to its drop zone.
  const zone = document.querySelector(".dropzone");
  if (zone) {
    const input = zone.querySelector("input");
    const chosen = () => {
      zone.querySelector(".chosen").textContent = [...input.files].map((file) => file.name).join(", ");
      if ("sendAtOnce" in zone.dataset && input.files.length) input.form.requestSubmit();
    };
    input.addEventListener("change", chosen);
    input.form.addEventListener("reset", () => (zone.querySelector(".chosen").textContent = ""));
    for (const name of ["dragover", "dragleave", "drop"]) {
      document.addEventListener(name, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        zone.classList.toggle("over", name === "dragover");
        if (name !== "drop") return;
        if (event.dataTransfer.files.length > 1 && !input.multiple) return showError(input.form, "Drop one file at a time.");
        input.files = event.dataTransfer.files;
        chosen();
      });
    }
  }
})();
