// Shares out a stepper's room. It reads nothing that it sets, so the layout cannot flicker.

const PROJECTED = { width: 950, height: 560 }; // What a projector's picture is enlarged from.
const PANEL = { width: 352, underTree: 140 };
const SQUEEZED_BY_PANEL = 0.88;
const SMALLEST_TREE = { width: 200, height: 240 };
const MARGINS = 14;
// The height of the heading, controls and sentence, which take more lines in a narrow stepper.
const SURROUND = { wide: 185, narrow: 245, wideFrom: 860 };

/**
 * @typedef {{width: number, height: number}} Size
 * @param {Size} room The stepper's width, and the window's height less what stands above it.
 * @param {Size} tree
 * @param {"window" | "phone" | "slide"} medium
 * @param {{isWanted: boolean | null, isNeeded: boolean}} panel By the reader, who may not have said;
 *   and by the lesson, for which the tree gives way.
 */
export function stepperLayout(room, tree, medium, panel) {
  const enlargement = Math.min(room.width / PROJECTED.width, room.height / PROJECTED.height);
  const zoom = medium === "slide" ? Math.max(1, Math.floor(enlargement * 20) / 20) : 1;
  const width = room.width / zoom;
  const surround = width >= SURROUND.wideFrom ? SURROUND.wide : SURROUND.narrow;
  const height = Math.floor(Math.max(SMALLEST_TREE.height, room.height / zoom - surround));
  const beside = width - MARGINS - PANEL.width;
  const fitsBeside =
    beside >= (panel.isNeeded ? SMALLEST_TREE.width : tree.width * SQUEEZED_BY_PANEL);
  // A phone's page is scrolled anyway, and a slide never is.
  const fitsUnder = { phone: true, slide: false, window: tree.height + PANEL.underTree <= height };
  const showsPanel = panel.isWanted ?? (fitsBeside || fitsUnder[medium]);
  const isBeside =
    showsPanel && (fitsBeside || (medium === "slide" && beside >= SMALLEST_TREE.width));
  return { zoom, height, showsPanel, isBeside };
}
