// Runs for each panel: hands its forms to Python, as Gradio's submit event.
element.addEventListener("submit", (event) => {
  event.preventDefault();
  const button = event.submitter;
  if (button.dataset.confirm && !confirm(button.dataset.confirm)) return;
  const fields = Object.fromEntries(new FormData(event.target));
  trigger("submit", { order: JSON.stringify({ ...event.target.dataset, button: button.value, fields }) });
});
element.addEventListener("click", (event) => {
  const link = event.target.closest("[data-keeps-run]");
  const run = new URLSearchParams(location.search).get("run");
  if (link && run) link.search += `&run=${encodeURIComponent(run)}`;
});
