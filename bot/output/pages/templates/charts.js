// Lets the reader pick a workload, with the slider or by pointing at a chart.
function pick(chart, at) {
  $("input", chart).value = at;
  $$(".reading", chart).forEach((reading, index) => { reading.hidden = index !== at; });
  for (const plot of $$("svg", chart)) {
    const { x, y } = $("polyline", plot).points[at];
    $("circle", plot).setAttribute("cx", x);
    $("circle", plot).setAttribute("cy", y);
  }
}

function pointAt(event) {
  const plot = event.target.closest(".chart svg");
  if (!plot || !event.buttons) return;
  const { x } = new DOMPoint(event.clientX, 0).matrixTransform(plot.getScreenCTM().inverse());
  const distances = Array.from($("polyline", plot).points, (point) => Math.abs(point.x - x));
  pick(plot.closest(".chart"), distances.indexOf(Math.min(...distances)));
}

addEventListener("pointerdown", pointAt);
addEventListener("pointermove", pointAt);
addEventListener("input", ({ target }) => {
  if (target.matches(".chart input")) pick(target.closest(".chart"), target.valueAsNumber);
});
