// A tap on a term shows its meaning in place. Without this script, the link leads to the page's list of terms.
for (const term of document.querySelectorAll("a.term")) {
  const meaning = document.createElement("span");
  meaning.className = "meaning";
  meaning.textContent = ` (${term.title.replace(/\.$/, "")})`;
  term.setAttribute("aria-expanded", "false");
  term.addEventListener("click", (event) => {
    event.preventDefault();
    if (meaning.isConnected) meaning.remove();
    else term.after(meaning);
    term.setAttribute("aria-expanded", String(meaning.isConnected));
  });
}

for (const button of document.querySelectorAll("button.print")) {
  const sheet = button.nextElementSibling;
  button.addEventListener("click", () => {
    sheet.classList.add("printing");
    print();
  });
  addEventListener("afterprint", () => sheet.classList.remove("printing"));
}

// A phone shows no scroll bar, so a table could seem to end where the screen does.
const widths = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    requestAnimationFrame(() => target.classList.toggle("too-wide", target.scrollWidth > target.clientWidth + 4));
  }
});
for (const box of document.querySelectorAll(".scroll")) widths.observe(box);
