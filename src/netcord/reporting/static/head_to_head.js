// Looking up a forecast, as packed by head_to_head.py.
const matchForm = byId("match");

/** The chance that player `a` beats player `b`, in thousandths. */
function thousandths(a, b, surface, sets) {
  if (a < b) return 1000 - thousandths(b, a, surface, sets);
  const digits = report.forecasts.chances[`${surface} ${sets}`];
  const at = a * (a - 1) + 2 * b;
  const digit = (offset) => digits.charCodeAt(at + offset) - "A".charCodeAt(0);
  return 32 * digit(0) + digit(1);
}

function chanceInWords(chance) {
  if (chance === 0) return "under 0.1%";
  return chance === 1000 ? "over 99.9%" : `${(chance / 10).toFixed(1)}%`;
}

function showMeetings(a, b) {
  const meetings = report.meetings[`${Math.max(a, b)} ${Math.min(a, b)}`] ?? [];
  const lines = meetings.map(([winner, event, date, score]) => {
    const where = report.events ? report.events[event][1] : date;
    const result = `${report.cards[winner].name} won ${score}`;
    return element("li", {}, where ? `${where}: ${result}` : result);
  });
  const heading = lines.length ? "Their meetings in this report" : "They do not meet in this report";
  byId("meetings").replaceChildren(element("h4", {}, heading), element("ul", {}, ...lines));
}

function showForecast() {
  const { surface, sets, ...players } = Object.fromEntries(new FormData(matchForm));
  const [a, b] = [Number(players.a), Number(players.b)];
  byId("same-player").hidden = a !== b;
  byId("forecast").hidden = byId("meetings").hidden = a === b;
  byId("predict-options").textContent =
    `${surface === "any" ? "" : ` --surface ${surface}`} --best-of ${sets}`;
  if (a === b) return;
  const chance = thousandths(a, b, surface, sets);
  byId("name-a").textContent = report.cards[a].name;
  byId("name-b").textContent = report.cards[b].name;
  byId("chance-a").textContent = chanceInWords(chance);
  byId("chance-b").textContent = chanceInWords(1000 - chance);
  byId("share-a").style.width = `${chance / 10}%`;
  byId("unlinked").hidden = report.cards[a].group === report.cards[b].group;
  showMeetings(a, b);
}

offerPlayers(matchForm.elements.a, report.forecasts.players, 0);
offerPlayers(matchForm.elements.b, report.forecasts.players, 1);
matchForm.addEventListener("change", showForecast);
document.addEventListener("submit", (event) => event.preventDefault());
showForecast();
