// The map's switches, and the ring round the chosen player.
const mapViews = [...document.querySelectorAll(".map")];

function switchMap(event) {
  const chosen = new FormData(event.currentTarget);
  const offered = mapViews.filter((view) => view.dataset.attributes === chosen.get("attributes"));
  const shown =
    offered.find((view) => view.dataset.clusters === chosen.get("clusters")) ??
    offered.find((view) => "best" in view.dataset);
  for (const input of event.currentTarget.querySelectorAll("[name=clusters]")) {
    input.disabled = !offered.some((view) => view.dataset.clusters === input.value);
    input.checked = input.value === shown.dataset.clusters;
  }
  mapViews.forEach((view) => (view.hidden = view !== shown));
}

function ringChosenPlayer(box) {
  const { name } = report.cards[byId("card-player").value];
  charts.get(box).view?.signal("chosen", name).runAsync();
}

byId("map-switches")?.addEventListener("change", switchMap);
for (const box of document.querySelectorAll(".map .chart")) {
  box.addEventListener("drawn", () => ringChosenPlayer(box));
  byId("card").addEventListener("chosen", () => ringChosenPlayer(box));
}
