// Drawing each chart when it is shown, and again when its width changes.
const PANEL_WIDTH = 220;
const AXIS_WIDTH = 46;
const charts = new Map();
let drawing = Promise.resolve();

function fitted(spec, width) {
  if (!spec.facet) return { ...spec, width, autosize: { type: "fit-x", contains: "padding" } };
  const columns = width < 4 * PANEL_WIDTH ? 2 : 4;
  const panel = (width - AXIS_WIDTH - columns * spec.spacing) / columns;
  const facet = { ...spec.facet, header: { ...spec.facet.header, labelLimit: panel + 8 } };
  return { ...spec, columns, facet, spec: { ...spec.spec, width: panel } };
}

function showTooltip(_handler, event, _item, text) {
  const tooltip = byId("tooltip");
  tooltip.hidden = !text;
  if (!text) return;
  tooltip.textContent = text;
  const { width, height } = tooltip.getBoundingClientRect();
  const room = document.documentElement.clientWidth - width - 4;
  tooltip.style.left = `${Math.max(4, Math.min(event.clientX + 12, room))}px`;
  tooltip.style.top = `${Math.max(4, event.clientY - height - 12)}px`;
}

async function draw(box) {
  const chart = charts.get(box);
  if (!box.clientWidth || chart.width === box.clientWidth) return;
  chart.width = box.clientWidth;
  const config = { ...report.config, legend: { disable: true }, background: null, padding: 2 };
  const spec = structuredClone({ ...fitted(chart.spec, chart.width), config });
  chart.view?.finalize();
  // With `ast`, Vega interprets expressions instead of evaluating them, which the policy forbids.
  const options = { mode: "vega-lite", ast: true, renderer: "svg", actions: false, defaultStyle: false };
  chart.view = (await vegaEmbed(box, spec, { ...options, tooltip: showTooltip })).view;
  chart.view.addEventListener("click", (_event, item) => {
    if (places.has(item?.datum?.player)) openCard(places.get(item.datum.player));
  });
  box.dispatchEvent(new Event("drawn"));
}

function queueDrawing(box) {
  // The pause lets the browser paint and take input between charts.
  const pause = () => new Promise((resume) => setTimeout(resume));
  drawing = drawing.then(pause).then(() => draw(box)).catch(console.error);
}

const resizes = new ResizeObserver((changes) => changes.forEach(({ target }) => queueDrawing(target)));

function setChart(box, spec) {
  charts.set(box, { view: charts.get(box)?.view, spec });
  resizes.observe(box);
  queueDrawing(box);
}

for (const box of document.querySelectorAll("[data-chart]")) {
  setChart(box, report.charts[box.dataset.chart]);
}
addEventListener("scroll", () => (byId("tooltip").hidden = true), { passive: true });
