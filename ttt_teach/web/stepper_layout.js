// Shares out a stepper's room. It reads nothing that it sets, so the layout cannot flicker.

const PROJECTED = { width: 950, height: 560 }; // What a projector's picture is enlarged from.
const PANEL = { width: 352, firstLines: 110 };
const SQUEEZED_BY_PANEL = 0.88;
const SMALLEST_TREE = { width: 200, height: 240 };
const MARGINS = 14;
// The height of the heading, controls and sentence, which take more lines in a narrow stepper.
const SURROUND = { wide: 185, narrow: 245, wideFrom: 860 };

/**
 * @typedef {{width: number, height: number}} Size
 * @param {Size & {medium: string}} room "window", "phone", "slide", or "inset" in a larger widget.
 * @param {Size} tree
 * @param {{isWanted: boolean | null, isNeeded: boolean}} panel By the reader, who may not have said;
 *   and by the lesson, for which the tree gives way.
 */
export function stepperLayout(room, tree, panel) {
  const { medium } = room;
  const enlargement = Math.min(room.width / PROJECTED.width, room.height / PROJECTED.height);
  const zoom = medium === "slide" ? Math.max(1, Math.floor(enlargement * 20) / 20) : 1;
  const width = room.width / zoom;
  const surround = width >= SURROUND.wideFrom ? SURROUND.wide : SURROUND.narrow;
  const height = Math.floor(Math.max(SMALLEST_TREE.height, room.height / zoom - surround));
  const beside = width - MARGINS - PANEL.width;
  const fitsBeside =
    beside >= (panel.isNeeded ? SMALLEST_TREE.width : tree.width * SQUEEZED_BY_PANEL);
  // A phone's page is scrolled anyway. A slide or an inset has to be seen whole.
  const startsInView = tree.height + PANEL.firstLines <= height;
  const fitsUnder = medium === "phone" || (medium === "window" && startsInView);
  const showsPanel = panel.isWanted ?? (fitsBeside || fitsUnder);
  const isBeside =
    showsPanel && (fitsBeside || (medium === "slide" && beside >= SMALLEST_TREE.width));
  return { zoom, height, showsPanel, isBeside };
}
