"use strict";
// Sorts and searches each table. All its rows are in the JSON beside it, and only those in view are in the page.
for (const sheet of document.querySelectorAll(".sheet")) {
  const rows = JSON.parse(sheet.querySelector("script").textContent);
  const headers = [...sheet.querySelectorAll("thead th")];
  const body = sheet.querySelector("tbody");
  const search = sheet.querySelector("input");
  const more = sheet.querySelector(".show-more");
  const collator = new Intl.Collator(undefined, { numeric: true });
  const folded = (text) => text.normalize("NFC").toLowerCase();
  let sorted = rows;
  let limit = body.rows.length;

  function show() {
    const words = folded(search?.value ?? "").split(/\s+/).filter(Boolean);
    const matches = (row) => {
      const text = folded(row.join("\t"));
      return words.every((word) => text.includes(word));
    };
    const found = words.length ? sorted.filter(matches) : sorted;
    body.replaceChildren();
    for (const row of found.slice(0, limit)) {
      const line = body.appendChild(document.createElement("tr"));
      row.forEach((text, place) => {
        Object.assign(line.insertCell(), { textContent: text, className: headers[place].className });
      });
    }
    const total = `${found.length.toLocaleString("en")} ${words.length ? "matching " : ""}row${found.length === 1 ? "" : "s"}`;
    sheet.querySelector(".count").textContent = found.length > limit ? `${limit.toLocaleString("en")} of ${total}` : total;
    more.hidden = found.length <= limit;
  }

  function sortBy(header, place) {
    const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const number = (text) => Number(text.replace("inf", "Infinity"));
    const compare = header.className === "number" ? (a, b) => number(a) - number(b) || 0 : collator.compare;
    // Empty cells go last either way.
    sorted = [...sorted].sort((a, b) => !a[place] - !b[place] || sign * compare(a[place], b[place]));
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    show();
  }

  headers.forEach((header, place) => header.addEventListener("click", () => sortBy(header, place)));
  more.addEventListener("click", () => {
    limit += Math.min(4 * limit, 1000);
    show();
  });
  if (search) {
    search.hidden = false;
    search.addEventListener("input", show);
  }
  show();
}
