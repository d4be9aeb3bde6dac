// Votes, quoting, and the Markdown editor.
(() => {
  const edited = new Set();

  // Resolves to the server's JSON, or shows why not inside `place` and resolves to nothing.
  async function send(address, body, place) {
    place.querySelector(".form-error")?.remove();
    const reply = await fetch(address, { method: "POST", body, headers: { Accept: "application/json" } }).catch(() => null);
    const answer = await reply?.json().catch(() => null);
    if (reply?.ok && answer) return answer;
    const textContent = answer?.message ?? "The server did not answer. Check your connection and try again.";
    place.append(Object.assign(document.createElement("div"), { className: "form-error", role: "alert", textContent }));
  }

  async function vote(form) {
    const button = form.querySelector("button");
    const up = button.value;
    const answer = await send(form.action, new FormData(form, button), form.parentElement);
    if (!answer) return;
    button.ariaPressed = up;
    button.value = up === "false";
    button.querySelector("[data-votes]").textContent = answer.votes;
  }

  function showPreview(editor, on) {
    editor.querySelector("[data-toggle-preview]").ariaPressed = on;
    editor.querySelector(".rendered").hidden = !on;
    editor.querySelector("textarea").hidden = on;
    if (!on) editor.querySelector("textarea").focus();
  }

  async function togglePreview(editor) {
    const field = editor.querySelector("textarea");
    if (field.hidden) return showPreview(editor, false);
    const body = new URLSearchParams({ body: field.value, csrfmiddlewaretoken: field.form.csrfmiddlewaretoken.value });
    const answer = await send(editor.dataset.preview, body, editor);
    if (!answer) return;
    htmx.swap(editor.querySelector(".rendered"), answer.html || "Nothing to preview yet.", { swapStyle: "innerHTML" });
    showPreview(editor, true);
  }

  // Quotes what the reader has selected in the post, or else its beginning.
  function quote(button) {
    const selection = getSelection();
    const selected = button.closest(".post").contains(selection.anchorNode) ? selection.toString().trim() : "";
    const lines = [`\`${button.dataset.author}\` wrote:`, "", ...(selected || button.dataset.quote).split("\n")];
    const field = document.querySelector("#reply textarea");
    field.value = `${field.value.trimEnd()}\n\n${lines.map((line) => `> ${line}`).join("\n")}\n\n`.replace(/^\n+/, "");
    showPreview(field.closest(".editor"), false);
    field.scrollIntoView({ block: "center" });
  }

  // `maxlength` would silently cut a pasted text short.
  function checkSize(field) {
    const { limit, maxBytes } = field.dataset;
    const over = limit ? [...field.value].length - limit : 0;
    if (limit) field.setCustomValidity(over > 0 ? `This is ${over} characters over the limit of ${limit}.` : "");
    if (maxBytes) field.setCustomValidity(field.files[0]?.size > maxBytes ? `The limit is ${maxBytes / 1e6} MB. Link to anything larger.` : "");
  }

  document.addEventListener("click", (event) => {
    if (event.target.matches("[data-toggle-preview]")) togglePreview(event.target.closest(".editor"));
    if (event.target.matches("[data-quote]")) quote(event.target);
  });
  document.addEventListener("submit", (event) => {
    edited.delete(event.target);
    if (!("vote" in event.target.dataset)) return;
    event.preventDefault();
    vote(event.target);
  });
  document.addEventListener("input", (event) => {
    checkSize(event.target);
    if (event.target.form?.querySelector(".editor")) edited.add(event.target.form);
  });
  // Text that is unsent, or was refused, is not given up without a question.
  addEventListener("beforeunload", (event) => {
    const unsent = (field) => field.value !== field.defaultValue && (edited.has(field.form) || field.form.querySelector(".form-error"));
    if ([...document.querySelectorAll(".editor textarea")].some(unsent)) event.preventDefault();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.matches(".editor textarea")) event.target.form.requestSubmit();
  });
  // The browser cannot point at a field that the preview covers.
  document.addEventListener("invalid", (event) => event.target.matches(".editor [hidden]") && showPreview(event.target.closest(".editor"), false), true);
})();
