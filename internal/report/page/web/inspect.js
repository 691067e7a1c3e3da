// The browser test runs this in a page. It uses the charts as a reader would, and returns what it found.
(async () => {
  const figures = [...document.querySelectorAll("figure")];
  const ink = getComputedStyle(document.documentElement);
  const blank = [], tooltips = new Set();
  for (const figure of figures) {
    /** @type {Chart} */
    const chart = JSON.parse(figure.querySelector("script")?.textContent ?? "");
    const isDrawn = (/** @type {Series} */ series) => {
      const colour = ink.getPropertyValue(`--${series.colour}`).trim();
      return figure.querySelector(`svg :is([stroke="${colour}"], [fill="${colour}"]):not([d=""])`);
    };
    if (!chart.series.every(isDrawn)) blank.push(figure.parentElement?.textContent?.slice(0, 60));
    const svg = /** @type {SVGElement} */ (figure.querySelector("svg")), box = svg.getBoundingClientRect();
    const shapes = chart.y.names && !chart.shade ? [...svg.querySelectorAll("path[fill^='#']")].map((path) => path.getBoundingClientRect()) : [box];
    for (const { x, y, width, height } of shapes.slice(0, 40)) {
      svg.dispatchEvent(new MouseEvent("mousemove", { bubbles: true, clientX: x + width / 2, clientY: y + height / 2 }));
      tooltips.add(figure.querySelector(".tip")?.textContent);
    }
    figure.querySelector("button:last-child")?.dispatchEvent(new MouseEvent("click"));
  }
  await new Promise(requestAnimationFrame);
  console.log("inspected");
  return {
    Charts: figures.length, Blank: blank, Text: document.body.innerText, Tooltips: [...tooltips].join("\n"), Images: document.images.length,
    Overflows: document.documentElement.scrollWidth > document.documentElement.clientWidth,
  };
})();
