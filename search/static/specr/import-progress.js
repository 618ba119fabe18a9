// Keeps the report of an unfinished import current.
let report = document.querySelector("#report");
while (report.hasAttribute("data-unfinished")) {
  await new Promise((resolve) => setTimeout(resolve, 700));
  // A server that is restarting is asked again.
  const response = await fetch(location.href).catch(() => null);
  if (!response || response.status >= 500) continue;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("#report");
  if (!fresh) {
    location.reload();
    break;
  }
  if (!fresh.isEqualNode(report)) {
    report.replaceWith(fresh);
    report = fresh;
  }
  if (!fresh.hasAttribute("data-unfinished")) {
    document.querySelector("#announcement").textContent = fresh.querySelector("#summary").textContent;
  }
}
