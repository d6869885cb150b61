// What the other scripts share. They are joined into one module, and only look up and lay out:
// every number comes from Python. Text enters the page as text nodes, never as markup.
const byId = (id) => document.getElementById(id);
const packed = Uint8Array.from(atob(byId("data").textContent), (byte) => byte.charCodeAt(0));
const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
const report = await new Response(unpacked).json();
const places = new Map(report.cards.map((card, place) => [card.name, place]));

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function playerLink(name) {
  if (!places.has(name)) return name;
  const link = element("a", { href: "#card" }, name);
  link.dataset.player = places.get(name);
  return link;
}

/** Fill a select with the first `count` players, by name. */
function offerPlayers(select, count, chosen) {
  const options = report.cards.slice(0, count).map((card, place) => new Option(card.name, place));
  const order = new Intl.Collator("en");
  select.append(...options.sort((a, b) => order.compare(a.text, b.text)));
  select.value = chosen;
}
