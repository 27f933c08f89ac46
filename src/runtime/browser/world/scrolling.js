// Notes and restores how far the page, and the panes within it, are scrolled under the pointer.

/** @typedef {[index: number, left: number, top: number]} Pane By its place among the page's elements. */

/** Whether a person could scroll it. @param {Element} element */
const isPane = (element) =>
  element !== document.scrollingElement
  && (element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth)
  && /auto|scroll/.test(getComputedStyle(element).overflow);

/** @param {Element | null} element @returns {Element[]} */
const panesAround = (element) => (element ? [...[element].filter(isPane), ...panesAround(element.parentElement)] : []);

/** @param {number} x @param {number} y @returns {Pane[]} */
function panesAt(x, y) {
  const panes = panesAround(document.elementFromPoint(x, y));
  const elements = panes.length ? [...document.querySelectorAll("*")] : [];
  return panes.map((pane) => [elements.indexOf(pane), Math.round(pane.scrollLeft), Math.round(pane.scrollTop)]);
}

/** @param {number[]} page Its left and top. @param {Pane[]} panes */
function restoreScroll([pageLeft, pageTop], panes) {
  window.scrollTo({ left: pageLeft, top: pageTop, behavior: "instant" });
  for (const [index, left, top] of panes) {
    const pane = document.querySelectorAll("*")[index];
    if (pane && isPane(pane)) pane.scrollTo({ left, top, behavior: "instant" });
  }
}

/** Scrolls to the closest match of a label, if that lies in a pane. @param {string} label */
function revealInPane(label) {
  const wanted = tidy(label).toLowerCase();
  const [closest] = [...document.querySelectorAll("body *")]
    .filter((element) => tidy(ownText(element)).toLowerCase().includes(wanted) && element.checkVisibility())
    .sort((a, b) => ownText(a).length - ownText(b).length);
  if (!closest || !panesAround(closest).length) return;
  closest.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
}
