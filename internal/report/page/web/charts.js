// Draws each figure from the description that chart.go wrote into it.

/** @import { CustomSeriesRenderItem, EChartsOption, SeriesOption, TooltipComponentFormatterCallbackParams } from "echarts" */

const day = 86_400_000;
const style = getComputedStyle(document.documentElement);
const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`).trim();

/**
 * @param {Axis} axis
 * @param {number | null} value
 * @param {boolean} [short] for a tick, which has little room
 */
function format(axis, value, short) {
  if (value === null) return "-";
  if (axis.kind === "dates") return new Date(value).toISOString().slice(0, 10);
  if (axis.kind === "names") return axis.names?.[value] ?? "";
  const size = Math.abs(axis.percent ? 100 * value : value);
  const extreme = size >= 1e12 || (size > 0 && size < 1e-4);
  return value.toLocaleString("en", {
    style: axis.percent ? "percent" : "decimal",
    notation: extreme ? "scientific" : short && size >= 1e6 ? "compact" : "standard",
    maximumSignificantDigits: extreme ? 3 : size < 1000 && (axis.percent || size < 1) ? 4 : 7,
  });
}

/** @param {Axis} axis @param {boolean} upright */
function axisOption(axis, upright) {
  const label = { color: colour("muted"), hideOverlap: true };
  const common = {
    name: axis.title, nameLocation: "middle", nameGap: upright ? 48 : 26, nameTextStyle: label, min: axis.log ? axis.floor : axis.range?.[0], max: axis.range?.[1],
    axisLine: { show: !upright, onZero: false, lineStyle: { color: colour("rule") } }, axisTick: { show: false },
    splitLine: { show: upright && axis.kind !== "names", lineStyle: { color: colour("faint") } },
  };
  if (axis.kind === "dates") return { ...common, type: "time", minInterval: day, axisLabel: { ...label, formatter: { month: "{MMM} {yyyy}", day: "{d} {MMM}" } } };
  if (axis.kind === "names") {
    const axisLabel = upright ? { ...label, interval: axis.title ? Math.floor((axis.names?.length ?? 0) / 13) : 0, width: 110, overflow: "truncate" } : label;
    return { ...common, type: "category", data: axis.names, inverse: upright, axisLabel };
  }
  const formatter = (/** @type {number} */ value) => format(axis, axis.log ? Number(value.toPrecision(3)) : value, true);
  const ends = axis.range && !upright ? { showMinLabel: false, showMaxLabel: false } : {};
  return { ...common, type: axis.log ? "log" : "value", minInterval: axis.whole ? 1 : 0, axisLabel: { ...label, ...ends, formatter } };
}

/** The shapes that ECharts lacks, and which of a point's values lie on each axis. @param {Chart} chart @param {Series} series @param {Point[]} points */
function customShape(chart, series, points) {
  const fill = colour(series.colour);
  /** @type {Record<string, {x: number[], y: number[], draw: CustomSeriesRenderItem}>} */
  const shapes = {
    band: { x: [0], y: [1, 2], draw: (item, api) => {
      if (item.dataIndexInside > 0) return;
      const edge = (/** @type {number} */ k) => points.map((p) => api.coord([p[0], p[k]]));
      return { type: "polygon", silent: true, shape: { points: [...edge(1), ...edge(2).reverse()] }, style: { fill, opacity: 0.18 } };
    } },
    whiskers: { x: [0], y: [1, 2], draw: (item, api) => {
      const p = points[item.dataIndex], [x, low] = api.coord([p[0], p[1]]), [, high] = api.coord([p[0], p[2]]);
      const path = [[x - 5, low], [x + 5, low], [x, low], [x, high], [x - 5, high], [x + 5, high]];
      return { type: "polyline", shape: { points: path }, style: { stroke: fill, fill: "none", lineWidth: 1.5 } };
    } },
    spans: { x: [0, 2], y: [1], draw: (item, api) => {
      const p = points[item.dataIndex], [x, y] = api.coord([p[0], p[1]]), [end] = api.coord([p[2], p[1]]);
      return { type: "rect", shape: { x: Math.min(x, end), y: y - 7, width: Math.max(Math.abs(end - x), 0.5), height: 14 }, style: { fill } };
    } },
    cells: { x: [0], y: [1], draw: (item, api) => {
      const p = points[item.dataIndex], [x, y] = api.coord(p), [width, height] = /** @type {number[]} */ (api.size?.([1, 1]) ?? []);
      const [palest, strongest] = chart.shade?.range ?? [0, 1], opacity = 0.08 + (0.92 * (Math.abs(p[2]) - palest)) / (strongest - palest);
      return { type: "rect", shape: { x: x - width / 2, y: y - height / 2, width, height }, style: { fill, opacity } };
    } },
    ticks: { x: [0], y: [1], draw: (item, api) => {
      const p = points[item.dataIndex], [x, y] = api.coord(p), [, zero] = api.coord([p[0], 0]);
      return { type: "rect", shape: { x: x - 0.75, y, width: 1.5, height: zero - y }, style: { fill } };
    } },
  };
  return shapes[series.shape];
}

/** @param {Chart} chart @param {Series} series @returns {SeriesOption} */
function seriesOption(chart, series) {
  const color = colour(series.colour), onLog = (/** @type {Point} */ p) => p.slice(1).every((y) => y > 0);
  const data = chart.y.log ? series.points.filter(onLog) : series.points, custom = customShape(chart, series, data);
  if (custom) return { type: "custom", data, clip: true, progressive: 0, encode: { x: custom.x, y: custom.y }, renderItem: custom.draw };
  if (series.shape === "bars") return { type: "bar", data, color, barMaxWidth: 36, barCategoryGap: "20%", barGap: "8%" };
  if (series.shape === "dots") return { type: "line", data, color, symbol: "circle", symbolSize: 7, showAllSymbol: true, lineStyle: { width: 0 }, itemStyle: { opacity: 0.7 } };
  return {
    type: "line", data, color, step: series.shape === "steps" && "end", symbol: "circle", symbolSize: 5, showSymbol: data.length <= 20,
    lineStyle: { width: series.shape === "line" ? 1.5 : 1 }, emphasis: { disabled: true }, z: series.colour === "net" ? 4 : 3,
    areaStyle: series.shape === "line" ? undefined : { opacity: 0.2 },
  };
}

/** @param {string} className @param {(string | Node)[]} content */
function element(className, ...content) {
  const made = Object.assign(document.createElement("div"), { className });
  made.append(...content);
  return made;
}

/** A tooltip is built of nodes, since ECharts would parse a string as HTML. @param {Chart} chart @param {TooltipComponentFormatterCallbackParams} hit */
function tooltip(chart, hit) {
  const tip = element("tip");
  for (const { seriesIndex, data } of [hit].flat()) {
    const series = chart.series[seriesIndex ?? 0], point = /** @type {Point} */ (data);
    const titled = (/** @type {Axis} */ axis, /** @type {number} */ at) => `${axis.title ?? ""} ${format(axis, at)}`;
    let place = titled(chart.x, point[0]), values = point.slice(1).map((y) => format(chart.y, y));
    if (chart.shade) {
      [place, values] = [`${titled(chart.y, point[1])}, ${place}`, [format(chart.shade, point[2])]];
    } else if (series.shape === "spans") {
      [place, values] = [values[0], (chart.x.kind === "dates" ? [point[0], point[2]] : [point[2]]).map((x) => format(chart.x, x))];
    }
    if (!tip.firstChild) tip.append(element("place", place));
    tip.append(element("entry", element(`swatch ${series.colour} ${series.shape}`), series.name, element("value", values.join(" to "))));
  }
  return tip;
}

/** @param {Chart} chart */
function margins(chart) {
  return { left: 62, right: 16, top: chart.marks ? 26 : 10, bottom: 24 + (chart.slider ? 32 : 0) + (chart.x.title ? 20 : 0) };
}

/** @param {Chart} chart @param {Set<number>} hidden @returns {EChartsOption} */
function option(chart, hidden) {
  const series = chart.series.map((s, i) => seriesOption(chart, hidden.has(i) ? { ...s, points: [] } : s));
  const ink = colour("ink"), fromZero = chart.series.some((s) => ["bars", "area", "steps", "ticks"].includes(s.shape));
  // The marks' own series has no symbols, and only stretches the axis as far as them.
  series.push({ type: "line", data: chart.marks?.map((mark) => [mark.x, 0]), symbol: "none", tooltip: { show: false }, markLine: {
    silent: true, symbol: "none", precision: 20, lineStyle: { color: ink, width: 1.5 }, z: 9,
    data: (chart.marks ?? []).map((mark) => ({ xAxis: mark.x, label: { color: ink, fontWeight: "bold", position: chart.y.kind === "names" ? "start" : "end", formatter: () => mark.name } })),
  } });
  return {
    animation: false, useUTC: true, textStyle: { fontFamily: style.fontFamily }, series,
    grid: margins(chart),
    xAxis: /** @type {EChartsOption["xAxis"]} */ ({ ...axisOption(chart.x, false), scale: true }),
    yAxis: /** @type {EChartsOption["yAxis"]} */ ({ ...axisOption(chart.y, true), scale: !fromZero }),
    tooltip: { trigger: chart.y.kind === "names" ? "item" : "axis", confine: true, borderColor: colour("rule"), formatter: (hit) => tooltip(chart, hit) },
    dataZoom: chart.group ? {
      type: "slider", show: chart.slider ?? false, filterMode: chart.y.kind === "names" ? "none" : "weakFilter", brushSelect: false, showDataShadow: false,
      showDetail: false, height: 14, bottom: 8, left: 62, right: 20, startValue: chart.window?.[0], endValue: chart.window?.[1],
    } : undefined,
  };
}

/** Dates arrive as days, which are shorter to write. @param {Chart} chart */
function toMilliseconds(chart) {
  chart.x.range &&= [chart.x.range[0] * day, chart.x.range[1] * day];
  for (const series of chart.series) {
    for (const point of series.points) {
      point[0] *= day;
      if (series.shape === "spans") point[2] *= day;
    }
  }
}

const figures = [...document.querySelectorAll("figure")].map((figure) => {
  const plot = /** @type {HTMLElement} */ (figure.querySelector(".plot"));
  /** @type {Chart} */
  const chart = JSON.parse(figure.querySelector("script")?.textContent ?? "");
  if (chart.x.kind === "dates") toMilliseconds(chart);
  if (chart.y.names && !chart.shade) plot.style.height = `${20 * chart.y.names.length + margins(chart).top + margins(chart).bottom}px`;
  return { figure, plot, chart };
}).map((parts) => ({ ...parts, view: echarts.init(parts.plot, null, { renderer: "svg", locale: "EN" }) }));

for (const { figure, plot, chart, view } of figures) {
  /** @type {Set<number>} */
  const hidden = new Set();
  const draw = () => view.setOption(option(chart, hidden), true);
  draw();
  const fit = () => plot.clientWidth === view.getWidth() || view.resize();
  // Drawing is too slow to follow a window as it is dragged.
  let pending = 0;
  new ResizeObserver(() => {
    clearTimeout(pending);
    pending = setTimeout(fit, 150);
  }).observe(plot);
  matchMedia("print").addEventListener("change", fit);
  for (const button of figure.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      const pressed = button.ariaPressed !== "true";
      button.ariaPressed = String(pressed);
      if (button.value === "log") chart.y.log = pressed;
      else hidden[pressed ? "delete" : "add"](Number(button.value));
      draw();
    });
  }
  view.on("datazoom", (event) => {
    const { start, end } = /** @type {{start: number, end: number}} */ (event), [low, high] = chart.x.range ?? [0, 0];
    for (const other of figures.filter((f) => f.chart.group === chart.group)) {
      other.chart.window = [low + ((high - low) * start) / 100, low + ((high - low) * end) / 100];
      if (other.view !== view) other.view.dispatchAction({ type: "dataZoom", start, end }, { silent: true });
    }
  });
}
