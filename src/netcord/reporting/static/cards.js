// A player's card.
const WIDEST_TRAIT = 3.5;

function traitBar(value) {
  const share = 50 * Math.min(Math.abs(value) / WIDEST_TRAIT, 1);
  const bar = element("div", { style: `width: ${share}%; left: ${value < 0 ? 50 - share : 50}%` });
  const number = (value > 0 ? "+" : value < 0 ? "−" : "") + Math.abs(value).toFixed(1);
  const track = element("div", { className: "track" }, bar);
  return element("td", {}, element("div", {}, track, element("span", {}, number)));
}

function traitRow(values, index) {
  const label = element("td", { className: "text" }, report.traits[index]);
  return element("tr", {}, label, ...values.map(traitBar));
}

function showStyle(card) {
  if (!byId("card-style")) return;
  byId("card-style").hidden = !card.traits;
  byId("card-no-style").hidden = Boolean(card.traits);
  byId("card-traits").replaceChildren(...(card.traits ?? []).map(traitRow));
  const links = (card.similar ?? []).flatMap((name) => [", ", playerLink(name)]);
  byId("card-similar").replaceChildren(...links.slice(1));
}

function showSchedule(card) {
  const columns = report.events
    ? { From: "brief", Event: "text", Reached: "text", Record: "number" }
    : { [card.schedule.some(([date]) => date) ? "Date" : ""]: "brief", Result: "text", Score: "text" };
  const kinds = Object.values(columns);
  const line = (tag, cells) =>
    element("tr", {}, ...cells.map((cell, at) => element(tag, { className: kinds[at] }, cell)));
  const rows = report.events
    ? card.schedule.map(([event, ...rest]) => [...report.events[event], ...rest])
    : card.schedule;
  byId("card-schedule-title").textContent = report.events ? "Events played" : "Latest matches";
  byId("card-schedule").replaceChildren(
    element("thead", {}, line("th", Object.keys(columns))),
    element("tbody", {}, ...rows.map((cells) => line("td", cells))),
  );
}

function showCard(place) {
  const card = report.cards[place];
  byId("card-player").value = place;
  byId("card-name").textContent = card.name;
  const [cluster, colour, glyph] = card.cluster ?? [];
  const mark = element("span", { style: `color: ${colour}`, ariaHidden: "true" }, `${glyph} `);
  byId("card-cluster").replaceChildren(...(cluster ? [mark, cluster] : []));
  const fact = ([label, value, detail]) =>
    element("div", {}, element("dt", {}, label), element("dd", {}, element("b", {}, value), detail));
  byId("card-facts").replaceChildren(...card.facts.map(fact));
  byId("card-padding").textContent = card.padding
    ? `For playing few events, ${card.padding} notional ${card.padding > 1 ? "losses count" : "loss counts"} against the rank and Melo.`
    : "";
  const values = card.history.map(([when, rating, low, high]) => {
    return { when, rating, low, high, tip: `Form ${rating}\n${when}` };
  });
  setChart(byId("card-history"), { ...report.history, data: { values } });
  showStyle(card);
  showSchedule(card);
  byId("card").dispatchEvent(new Event("chosen"));
}

function openCard(place) {
  showCard(place);
  byId("card").focus({ preventScroll: true });
  byId("card").scrollIntoView({ block: "nearest" });
}

offerPlayers(byId("card-player"), report.cards.length, 0);
byId("card-player").addEventListener("change", (event) => showCard(Number(event.target.value)));
// The link itself moves to the card, so that Back returns to where the reader was.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-player]");
  if (link) showCard(Number(link.dataset.player));
});
showCard(0);
