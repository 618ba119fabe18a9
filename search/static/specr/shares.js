const table = document.querySelector(".shares");

// Edit includes Read.
table.addEventListener("change", ({ target }) => {
  if (target.type !== "checkbox") return;
  const [read, edit] = target.closest("tr").querySelectorAll("input");
  if (target === edit) read.checked ||= edit.checked;
  else edit.checked &&= read.checked;
});

const find = table.querySelector("[data-find]");
find?.addEventListener("input", () => {
  const sought = find.value.trim().toLowerCase();
  for (const row of table.querySelectorAll("tbody tr")) row.hidden = !row.textContent.toLowerCase().includes(sought);
});
// Enter would save the form.
find?.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
