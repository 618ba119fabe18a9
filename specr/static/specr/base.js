// Filter forms leave short addresses that can be shared, with the names that the REST API uses.
document.addEventListener("formdata", ({ target, formData }) => {
  if (!target.matches("[data-tidy]")) return;
  // One list offers libraries and projects alike, and each option says which parameter it sets.
  for (const select of target.querySelectorAll("select[data-owner]")) {
    formData.set(select.selectedOptions[0].dataset.name ?? "libraryId", select.value);
  }
  for (const [name, value] of [...formData]) {
    if (value === "") formData.delete(name);
  }
});

// The choices of one list depend on another's, so the page is asked for again without the old choice.
document.addEventListener("change", ({ target }) => {
  if (!target.dataset.resets) return;
  const dependent = target.form.elements[target.dataset.resets];
  if (dependent) dependent.value = "";
  if (target.form.checkValidity()) target.form.requestSubmit();
});

// Unfold hides the page until its scripts have run, and a hidden field cannot take the focus.
document.addEventListener("DOMContentLoaded", () => document.querySelector("[autofocus]")?.focus());

// In a low window, the menu scrolls.
document.addEventListener("DOMContentLoaded", () => {
  const menu = document.querySelector("#sidebar .menu");
  const current = menu?.querySelector("[aria-current]");
  if (current && current.offsetTop > menu.clientHeight) menu.scrollTop = current.offsetTop;
});

document.addEventListener("keydown", (event) => {
  const box = document.querySelector("#content input[type=search]");
  if (event.key === "/" && box && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    box.select();
  }
});

// A link to a paragraph keeps its #fragment through the login: browsers carry it over the redirect.
document.addEventListener("submit", ({ target }) => {
  if (target.id === "login-form") target.action += location.hash;
});
