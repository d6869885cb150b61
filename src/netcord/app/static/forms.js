// Small comforts for forms. Every form also works without them.
const all = (selector) => document.querySelectorAll(selector);
const FOCUS = "netcord: focus";

// The answer to a post is not kept, so Back could not show it. Its place goes to a plain address.
if (document.body.dataset.address) history.replaceState(null, "", document.body.dataset.address);

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) return event.preventDefault();
  event.target.ariaBusy = "true";
});
addEventListener("pageshow", () => all("[aria-busy]").forEach((form) => (form.ariaBusy = null)));

// A form that is sent as soon as it changes comes back with the same field in hand.
for (const form of all("[data-send-on-change]")) {
  // The arrow keys change a menu at each step, so they leave the sending to the form's button.
  let isByKeyboard = false;
  form.addEventListener("keydown", ({ target }) => (isByKeyboard = target.matches("select")));
  form.addEventListener("pointerdown", () => (isByKeyboard = false));
  form.addEventListener("change", ({ target }) => {
    if (isByKeyboard) return;
    sessionStorage.setItem(FOCUS, target.id);
    form.requestSubmit();
  });
}
document.getElementById(sessionStorage.getItem(FOCUS))?.focus();
sessionStorage.removeItem(FOCUS);

// A file that is dropped anywhere on the page is meant for its drop zone.
for (const input of all(".drop input")) {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    input.files = event.dataTransfer.files;
    if (input.files.length) input.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

// A field for several names always has an empty box for one more.
document.addEventListener("input", ({ target }) => {
  const box = target.matches("[data-several]") && target.parentElement;
  if (!box || !target.value || box.nextElementSibling?.matches(".picker")) return;
  const [another, input] = [box.cloneNode(), target.cloneNode()];
  for (const name of ["id", "aria-required", "autofocus"]) input.removeAttribute(name);
  Object.assign(input, { value: "", ariaLabel: input.ariaLabel ?? `${target.labels[0].textContent}: another` });
  another.append(input);
  box.after(another);
  if ("names" in input.dataset) suggestNames(input);
});

for (const button of all("[data-copy]")) {
  const words = button.textContent;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = words), 1500);
  });
}
