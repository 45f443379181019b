// Copies a scene that Python has laid out into SVG. See scenes/scene.py.

/**
 * @typedef {[kind: string, style: string, ...rest: any[]]} Shape
 * @typedef {[style: string, ...points: number[]]} Edge
 * @typedef {[x: number, y: number, glyph: number, target: number | null]} Mark
 * @typedef {{shapes: Shape[], glyphs: number[][], layers: [Edge[], Mark[]][]}} Tables
 * @typedef {[width: number, height: number, stretch: number, ...layers: number[]]} Scene
 * @typedef {Tables & {scene: Scene}} Packed
 */

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function svgElement(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return made;
}

/**
 * @param {number[]} numbers x, y, x, y, ...
 * @param {(x: number, y: number, index: number) => string} write
 */
function eachPoint(numbers, write) {
  let path = "";
  for (let i = 0; i < numbers.length; i += 2) path += write(numbers[i], numbers[i + 1], i / 2);
  return path;
}

/** @param {Shape} shape */
function shapeElement([kind, style, ...rest]) {
  const styled = { class: `s-${style}` };
  if (kind === "text") {
    const words = svgElement("text", { ...styled, x: rest[0], y: rest[1] });
    words.textContent = rest[2];
    return words;
  }
  if (kind === "box") {
    const [x, y, width, height, rx] = rest;
    return svgElement("rect", { ...styled, x, y, width, height, rx });
  }
  if (kind === "polygon") return svgElement("polygon", { ...styled, points: rest.join(" ") });
  if (kind === "segments") {
    const d = eachPoint(rest, (x, y, index) => `${index % 2 ? "L" : "M"}${x} ${y}`);
    return svgElement("path", { ...styled, d });
  }
  const [r, ...centres] = rest;
  const ring = `a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
  return svgElement("path", {
    ...styled,
    d: eachPoint(centres, (x, y) => `M${x - r} ${y}${ring}`),
  });
}

/**
 * @param {Tables} tables
 * @param {Scene} scene
 * @param {number} stretch
 */
export function paint(tables, [width, height, , ...layerNumbers], stretch = 1) {
  const svg = svgElement("svg", {
    width: width * stretch,
    height,
    viewBox: `0 0 ${width * stretch} ${height}`,
    "aria-hidden": "true",
  });
  const layers = layerNumbers.map((number) => tables.layers[number]);
  for (const [style, ...points] of layers.flatMap(([edges]) => edges)) {
    const line = eachPoint(points, (x, y) => `${x * stretch},${y} `);
    svg.append(svgElement("polyline", { class: `s-${style}`, points: line }));
  }
  for (const [x, y, glyph, target] of layers.flatMap(([, marks]) => marks)) {
    const mark = svgElement("g", { transform: `translate(${Math.round(x * stretch)} ${y})` });
    if (target !== null) mark.setAttribute("data-target", String(target));
    mark.append(...tables.glyphs[glyph].map((shape) => shapeElement(tables.shapes[shape])));
    svg.append(mark);
  }
  return svg;
}
