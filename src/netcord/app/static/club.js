// Comforts for a club's screens. Entering scores and running rounds also work without them.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// A second tap takes a score back. A score is tapped or typed, and a walkover has none, so each clears the others.
for (const form of all(".scoring")) {
  const taps = all("[data-taps] input", form);
  let chosen = taps.filter((each) => each.checked);
  const remember = () => (chosen = taps.filter((each) => each.checked));
  const { ending } = form.elements;
  for (const tap of taps) {
    tap.addEventListener("click", (event) => {
      if (chosen.includes(tap) && event.detail < 2) tap.checked = false;
      form.elements.score.value = "";
      if (ending.value === "w/o") ending.value = form.elements.winner.value = "";
      remember();
    });
    tap.addEventListener("keyup", (event) => {
      if (event.key !== " " || !tap.checked) return;
      event.preventDefault();
      tap.click();
    });
  }
  const clearTaps = () => {
    taps.forEach((each) => (each.checked = false));
    remember();
  };
  form.elements.score.addEventListener("input", clearTaps);
  ending.addEventListener("change", () => {
    if (ending.value !== "w/o") return;
    form.elements.score.value = "";
    clearTaps();
  });
}

for (const people of all("[data-people]")) {
  const count = () => (people.querySelector(".count").textContent = `${all(":checked", people).length} ticked`);
  for (const button of all("[data-tick]", people)) {
    button.addEventListener("click", () => {
      const ticks = button.dataset.tick === "all";
      all(ticks ? ":scope > .chips input" : "input", people).forEach((each) => (each.checked = ticks));
      count();
    });
  }
  people.addEventListener("change", count);
  count();
}

for (const menu of all("[data-box] select")) {
  menu.addEventListener("change", () => {
    document.querySelector(`[data-box="${menu.value}"]`).append(menu.closest("li"));
    menu.focus();
  });
}

for (const list of all("[data-order]")) {
  list.addEventListener("change", ({ target }) => {
    const row = target.closest("li");
    const others = [...list.children].filter((each) => each !== row);
    const next = others[Math.max(target.value - 1, 0)];
    if (target.value) list.insertBefore(row, next ?? null);
    all("input", list).forEach((each, at) => (each.value = at + 1));
  });
  // Enter settles a place, and does not yet start the round.
  list.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    event.target.blur();
    event.target.focus();
  });
}

for (const finder of all(".finder")) {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  finder.addEventListener("input", ({ target }) => {
    const [words, rows] = [plain(target.value).split(/\s+/), all("[data-names-of]")];
    for (const row of rows) row.hidden = !words.every((word) => plain(row.dataset.namesOf).includes(word));
    for (const group of all("[data-group]")) group.hidden = !group.querySelector("li:not([hidden])");
    finder.querySelector(".note").textContent = rows.every((row) => row.hidden) ? "That name is not here." : "";
  });
}

for (const button of all("[data-under]")) {
  document.getElementById(button.dataset.under).querySelector(".actions").append(button);
  button.hidden = false;
}

// Browsers keep navigator.clipboard from pages on a local network, but not the older way to copy.
for (const button of all("[data-copy-text]")) {
  const words = button.textContent;
  button.addEventListener("click", () => {
    const box = Object.assign(document.createElement("textarea"), { value: button.dataset.copyText, readOnly: true });
    button.after(box);
    box.select();
    if (!document.execCommand("copy")) return; // The text stays selected, to be copied by hand.
    box.remove();
    button.focus();
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = words), 1500);
  });
}

for (const button of all("[data-print]")) {
  button.addEventListener("click", () => {
    all(".printed").forEach((each) => each.classList.remove("printed"));
    if (button.dataset.print === "alone") button.closest(".card").classList.add("printed");
    print();
  });
}
