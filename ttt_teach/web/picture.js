// A scene in a box: it shrinks a little to fit, or else pans, zooms and follows the current node.

import { button, element, enable } from "./dom.js";
import { paint } from "./painter.js";

const SMALLEST_SCALE = 0.8; // Text of 11 pixels. Only the reader may zoom out further.
const LARGEST_SCALE = 1.6;
const ZOOM_STEP = 1.25;
const SCROLL_BAR = 12;
const DRAG_REACH = 6;
const AROUND_NODE = [70, 50]; // What is kept in view to the sides of a node, and above and below.
const TRAVEL_MS = 550;

/** @param {Element | null | undefined} mark */
function placeOf(mark) {
  const shift = mark instanceof SVGGElement ? mark.transform.baseVal[0].matrix : null;
  return shift && { x: shift.e, y: shift.f };
}

/** The box takes its size from the page and the scene, and never from how the scene is fitted. */
export class Picture {
  /** @param {(target: number) => void} onClick */
  constructor(onClick = () => {}) {
    /** @type {[import("./painter.js").Tables, import("./painter.js").Scene] | null} */
    this.shown = null;
    this.mayEnlarge = false;
    /** @type {number | null} The reader's own scale. */
    this.zoom = null;
    this.scale = 1;
    this.stretch = 1;
    this.followed = ""; // So that a repaint does not undo the reader's panning.
    /** @type {{x: number, y: number} | null} Kept in view in place of the current node. */
    this.home = null;

    this.drawing = element("div", { role: "img" });
    // Whatever else is put on the canvas is scaled and panned with the drawing.
    this.canvas = element("div", { class: "ttt-canvas" }, this.drawing);
    this.extent = element("div", { class: "ttt-extent" }, this.canvas);
    this.window = element("div", { class: "ttt-window" }, this.extent);
    this.zoomOut = button("−", () => this.zoomBy(1 / ZOOM_STEP), "Zoom out");
    this.zoomIn = button("+", () => this.zoomBy(ZOOM_STEP), "Zoom in");
    this.zoomers = element("div", { class: "ttt-zoomers", hidden: "" }, this.zoomOut, this.zoomIn);
    this.root = element("div", { class: "ttt-picture" }, this.window, this.zoomers);
    this.takePresses(onClick);
    new ResizeObserver(() => this.repaint()).observe(this.root);
  }

  /** @param {(target: number) => void} onClick */
  takePresses(onClick) {
    const { drawing } = this;
    // The picture may be repainted while the button is held, so the press says what was meant.
    let press = { target: "", x: 0, y: 0, left: 0, top: 0, isDrag: false };
    drawing.addEventListener("pointerdown", (event) => {
      const mark = /** @type {Element} */ (event.target).closest("[data-target]");
      const { scrollLeft: left, scrollTop: top } = this.window;
      const target = mark?.getAttribute("data-target") ?? "";
      press = { target, x: event.clientX, y: event.clientY, left, top, isDrag: false };
      drawing.setPointerCapture(event.pointerId);
    });
    // A finger pans by itself.
    drawing.addEventListener("pointermove", ({ pointerId, pointerType, clientX, clientY }) => {
      const isHeld = pointerType === "mouse" && drawing.hasPointerCapture(pointerId);
      if (!isHeld || this.zoomers.hidden) return;
      const [right, down] = [clientX - press.x, clientY - press.y];
      press.isDrag ||= Math.hypot(right, down) > DRAG_REACH;
      const dragged = { left: press.left - right, top: press.top - down };
      if (press.isDrag) this.window.scrollTo(dragged);
    });
    drawing.addEventListener("click", (event) => {
      if (press.isDrag) event.stopPropagation();
      else if (press.target) onClick(Number(press.target));
    });
  }

  /**
   * @param {import("./painter.js").Tables} tables
   * @param {import("./painter.js").Scene} scene
   * @param {string} description
   */
  show(tables, scene, description) {
    this.shown = [tables, scene];
    this.drawing.setAttribute("aria-label", description);
    this.root.style.setProperty("--scene-width", `${Math.ceil(scene[0])}px`);
    this.root.style.setProperty("--scene-height", `${Math.ceil(scene[1])}px`);
    this.repaint();
  }

  repaint() {
    if (!this.shown) return;
    const [width, height, mostStretch] = this.shown[1];
    // A box that is hidden, or not on the page yet, has no size.
    const [across, down] = [this.root.offsetWidth || width, this.root.offsetHeight || height];
    const whole = Math.min(across / width, down / height, this.mayEnlarge ? LARGEST_SCALE : 1);
    const pans = whole < SMALLEST_SCALE;
    const legible = Math.max(SMALLEST_SCALE, Math.min(1, (down - SCROLL_BAR) / height));
    this.scale = pans ? Math.max(whole, this.zoom ?? legible) : whole;
    const spare = (across - (pans ? SCROLL_BAR : 0)) / (width * this.scale);
    this.stretch = Math.max(1, Math.min(mostStretch, spare));

    this.drawing.replaceChildren(paint(...this.shown, this.stretch));
    this.canvas.style.transform = `scale(${this.scale})`;
    this.extent.style.width = `${Math.floor(width * this.stretch * this.scale)}px`;
    this.extent.style.height = `${Math.floor(height * this.scale)}px`;
    this.root.classList.toggle("ttt-pans", pans);
    this.zoomers.hidden = !pans;
    enable(this.zoomOut, this.scale > whole);
    enable(this.zoomIn, this.scale < LARGEST_SCALE);
    // Whatever scrolls must be within reach of the keyboard.
    if (pans) this.window.tabIndex = 0;
    else this.window.removeAttribute("tabindex");
    if (pans) this.follow();
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.zoom = Math.min(LARGEST_SCALE, this.scale * factor);
    this.repaint();
  }

  /** Scrolls its own box, and never the page as `scrollIntoView` would. */
  follow() {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.window;
    const home = this.home && { x: this.home.x * this.stretch, y: this.home.y };
    const current = placeOf(this.drawing.querySelector(".s-halo")?.parentElement);
    const node = home ?? current ?? placeOf(this.drawing.querySelector('[data-target="0"]'));
    const [before, sizes] = [this.followed, `${this.scale} ${clientWidth} `];
    this.followed = sizes + JSON.stringify(node);
    if (!node || this.followed === before) return;
    const hasResized = !before.startsWith(sizes);
    // Whoever points at the picture is aiming, so it moves only if it has lost the current node.
    const isAimedAt = this.drawing.matches(":hover") && !hasResized;
    if (isAimedAt && !current) return;
    const margins = isAimedAt ? [0, 0] : AROUND_NODE;
    const [left, top] = [
      [node.x, scrollLeft, clientWidth],
      [node.y, scrollTop, clientHeight],
    ].map(([at, start, length], axis) => {
      const centred = at * this.scale - length / 2;
      const isInView = Math.abs(centred - start) < length / 2 - margins[axis];
      return isInView && !hasResized ? start : centred;
    });
    const glides = !hasResized && allowsMotion();
    this.window.scrollTo({ left, top, behavior: glides ? "smooth" : "instant" });
  }

  /**
   * Sends words along the edge that this step used, for the eye to follow.
   * @param {[direction: string, words: string]} travel
   */
  animate([direction, words]) {
    const edges = this.drawing.querySelectorAll(
      direction === "up" ? ".s-edge-answer" : ".s-edge-path",
    );
    const edge = edges[edges.length - 1];
    if (!(edge instanceof SVGPolylineElement) || !allowsMotion()) return;
    const token = element("div", { class: "ttt-token", "aria-hidden": "true" }, words);
    token.style.offsetPath = `path("M${edge.getAttribute("points")}")`;
    this.drawing.append(token); // The next repaint takes it away, if it is still on its way.
    const ends = direction === "up" ? ["100%", "0%"] : ["0%", "100%"];
    const timing = { duration: TRAVEL_MS, easing: "ease-in-out" };
    token.animate({ offsetDistance: ends }, timing).onfinish = () => token.remove();
  }
}

function allowsMotion() {
  return !matchMedia("(prefers-reduced-motion: reduce)").matches;
}
