const page = document.getElementById("api-reference");

SwaggerUIBundle({
  domNode: page,
  url: page.dataset.schema,
  validatorUrl: null,
  filter: true,
  defaultModelsExpandDepth: -1,
  // The highlighter writes inline styles, which the content security policy forbids.
  syntaxHighlight: false,
});
