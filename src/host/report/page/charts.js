// Draws each element that has a data-chart attribute, which holds what chart_json() in chart.cpp wrote.
// Text reaches the page only through textContent and the canvas.
"use strict";

/** @typedef {{name: string, values: (string | null)[], line: boolean}} Series */
/** @typedef {{type: string, title: string, x: string, y: string, labels: string[], series: Series[]}} Spec */
/** @typedef {import("chart.js").ChartConfiguration} Configuration */
/** @typedef {import("chart.js").ChartOptions} Options */
/** @typedef {import("chart.js").ChartDataset} Dataset */

const colours = [
  "#2f6fb7", "#e8862e", "#3a9d5d", "#d1495b", "#8465b8", "#2aa9b5",
  "#d9b62b", "#8c613c", "#e383b6", "#1d3f66", "#9bbf48", "#8a929b",
];

/**
 * Groups digits in the text itself, since a number would round 9007199254740993.
 * @param {string | null} value
 * @returns {string}
 */
function exact(value) {
  if (value === null) return "NULL";
  return value.replace(/^-?[1-9]\d{4,}(?=(\.\d+)?$)/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

/** @type {(label: string) => string} */
function shortened(label) {
  const characters = [...label];
  return characters.length > 24 ? `${characters.slice(0, 23).join("")}…` : label;
}

/** @type {(series: Series) => number[]} */
const numbers = (series) => series.values.map((value) => (value === null ? NaN : Number(value)));

/** @type {(part: number, whole: number) => string} */
const share = (part, whole) => (whole > 0 && part >= 0 ? ` (${((100 * part) / whole).toFixed(1)}%)` : "");

/** @type {(text: string) => {display: boolean, text: string}} */
const axisTitle = (text) => ({ display: text !== "", text });

/**
 * @param {Spec} spec
 * @param {(series: Series, index: number) => string} describe A tooltip's line for one value.
 * @returns {Options}
 */
function commonOptions(spec, describe) {
  return {
    animation: false,
    maintainAspectRatio: false,
    plugins: {
      legend: { display: spec.series.length > 1, position: "bottom", labels: { boxWidth: 12 } },
      tooltip: {
        callbacks: {
          title: (items) => (items.length > 0 ? spec.labels[items[0].dataIndex] : ""),
          label: (item) => describe(spec.series[item.datasetIndex], item.dataIndex),
        },
      },
    },
  };
}

/** @type {(series: Series, index: number) => string} */
const namedValue = (series, index) => `${series.name}${series.name && ": "}${exact(series.values[index])}`;

/** @type {(spec: Spec) => Configuration} */
function onAxes(spec) {
  const lines = spec.type === "line" || spec.type === "area";
  const across = spec.type === "bar";
  /** @type {(line: boolean) => string} */
  const names = (line) => spec.series.flatMap((series) => (series.line === line ? series.name : [])).join(", ");
  const namesAll = across || (!lines && spec.labels.length <= 40);
  const categories = { title: axisTitle(spec.x), grid: { display: false }, ticks: { autoSkip: !namesAll } };
  const amounts = { title: axisTitle(spec.type === "combination" ? names(false) : spec.y), beginAtZero: true };
  /** @type {Options["scales"]} */
  const scales = across ? { x: amounts, y: categories } : { x: categories, y: amounts };
  if (spec.series.some((series) => series.line)) {
    scales.y2 = { position: "right", title: axisTitle(names(true)), beginAtZero: true, grid: { display: false } };
  }
  /** @type {(series: Series, index: number) => Dataset} */
  const dataset = (series, index) => {
    const common = { label: shortened(series.name), data: numbers(series), borderColor: colours[index] };
    if (!lines && !series.line) {
      return { ...common, type: "bar", backgroundColor: colours[index], maxBarThickness: 72, order: 1 };
    }
    // A value between two gaps has no line to show it.
    const alone = series.values.map((_, i) => !series.values[i - 1] && !series.values[i + 1]);
    return {
      ...common,
      type: "line",
      yAxisID: series.line ? "y2" : "y",
      fill: spec.type === "area" && "origin",
      backgroundColor: colours[index] + (spec.type === "area" ? "40" : ""),
      borderWidth: 2,
      pointRadius: spec.labels.length > 60 ? alone.map((isAlone) => (isAlone ? 2 : 0)) : 3,
    };
  };
  return {
    type: lines ? "line" : "bar",
    data: { labels: spec.labels.map(shortened), datasets: spec.series.map(dataset) },
    options: {
      ...commonOptions(spec, namedValue),
      indexAxis: across ? "y" : "x",
      interaction: { mode: "index", axis: across ? "y" : "x", intersect: false },
      scales,
    },
  };
}

/** @type {(spec: Spec) => Configuration} */
function inCircle(spec) {
  const data = numbers(spec.series[0]).map((size) => size || 0);
  const rose = spec.type === "rose";
  const total = rose ? 0 : data.reduce((sum, size) => sum + size, 0);
  /** @type {(series: Series, index: number) => string} */
  const describe = (series, index) => exact(series.values[index]) + share(numbers(series)[index], total);
  const options = commonOptions(spec, describe);
  return {
    type: rose ? "polarArea" : spec.type === "ring" ? "doughnut" : "pie",
    data: {
      labels: spec.labels.map((label, index) => `${shortened(label)}: ${describe(spec.series[0], index)}`),
      datasets: [{ data, backgroundColor: colours.map((colour) => colour + (rose ? "cc" : "")), borderWidth: 1 }],
    },
    options: {
      ...options,
      // A click in the legend would hide a slice, and the shares written there would then be wrong.
      plugins: { ...options.plugins, legend: { position: "bottom", labels: { boxWidth: 12 }, onClick: () => {} } },
      scales: rose ? { r: { ticks: { z: 1, maxTicksLimit: 5 } } } : {},
    },
  };
}

/**
 * Chart.js has no funnel, so this is bars that float around zero.
 * @type {(spec: Spec) => Configuration}
 */
function funnel(spec) {
  const sizes = numbers(spec.series[0]);
  const reach = Math.max(...sizes.map((size) => size || 0)) / 2;
  /** @type {(series: Series, index: number) => string} */
  const describe = (series, index) => exact(series.values[index]) + share(sizes[index], sizes[0]);
  const bars = /** @type {number[]} */ (/** @type {unknown} */ (sizes.map((size) => [-size / 2, size / 2])));
  const amounts = spec.labels.map((_, index) => describe(spec.series[0], index));
  const plain = { grid: { display: false, drawBorder: false }, ticks: { autoSkip: false } };
  return {
    type: "bar",
    data: {
      labels: spec.labels.map(shortened),
      datasets: [{ data: bars, backgroundColor: colours[0], categoryPercentage: 1 }],
    },
    options: {
      ...commonOptions(spec, describe),
      indexAxis: "y",
      interaction: { mode: "index", axis: "y", intersect: false },
      scales: {
        x: { display: false, min: -reach, max: reach },
        y: plain,
        y2: { ...plain, type: "category", position: "right", offset: true, labels: amounts },
      },
    },
  };
}

/** @type {(spec: Spec) => Configuration} */
function scatter(spec) {
  /** @type {(series: Series, index: number) => Dataset} */
  const dataset = (series, index) => ({
    label: shortened(series.name),
    data: numbers(series).map((y, i) => ({ x: Number.isNaN(y) ? NaN : Number(spec.labels[i]), y })),
    backgroundColor: `${colours[index]}b0`,
    pointRadius: 4,
  });
  return {
    type: "scatter",
    data: { datasets: spec.series.map(dataset) },
    options: {
      ...commonOptions(spec, namedValue),
      interaction: { mode: "nearest" },
      scales: { x: { title: axisTitle(spec.x) }, y: { title: axisTitle(spec.y) } },
    },
  };
}

/** @type {(place: HTMLElement, spec: Spec) => void} */
function writeFigures(place, spec) {
  const list = place.appendChild(document.createElement("dl"));
  spec.labels.forEach((label, index) => {
    const card = list.appendChild(document.createElement("div"));
    card.appendChild(document.createElement("dt")).textContent = label;
    card.appendChild(document.createElement("dd")).textContent = exact(spec.series[0].values[index]);
  });
}

/** @type {(spec: Spec) => number} */
function heightInPixels(spec) {
  if (spec.type === "funnel") return 48 * spec.labels.length;
  if (spec.type === "bar") return 100 + spec.labels.length * (16 + 10 * spec.series.length);
  return 400;
}

/** @type {(place: HTMLElement, spec: Spec) => void} */
function draw(place, spec) {
  /** @type {Record<string, (spec: Spec) => Configuration>} */
  const special = { pie: inCircle, ring: inCircle, rose: inCircle, funnel, scatter };
  const { Chart } = /** @type {{Chart: typeof import("chart.js").Chart}} */ (/** @type {unknown} */ (window));
  Chart.defaults.font.family = "system-ui, sans-serif";
  Chart.defaults.color = "#424a53";
  place.style.height = `${heightInPixels(spec)}px`;
  const canvas = place.appendChild(document.createElement("canvas"));
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", `${spec.type} chart: ${spec.title}`);
  place.dataset.drawn = new Chart(canvas, (special[spec.type] ?? onAxes)(spec)).id;
}

for (const place of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-chart]"))) {
  /** @type {Spec} */
  const spec = JSON.parse(place.dataset.chart ?? "");
  (spec.type === "figure" ? writeFigures : draw)(place, spec);
}
