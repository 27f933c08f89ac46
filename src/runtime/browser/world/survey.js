// Walks the page for what a player can see: its looks, text, buttons, fields and canvases.

const MAX_ELEMENTS = 4000;
const LOOKS = ["backgroundColor", "backgroundImage", "backgroundPosition", "color", "opacity",
  "transform", "borderTopColor", "boxShadow", "filter", "textDecorationLine", "clipPath"];
const BUTTONS = "button, a[href], summary, label, [role=button], [draggable=true], " +
  "input:is([type=button], [type=submit], [type=image], [type=checkbox], [type=radio])";
const FIELDS = "textarea, input:is(:not([type]), [type=text], [type=number], [type=search], [type=email])";

const tidy = (text) => text.replace(/\s+/g, " ").trim().slice(0, 160);
const area = (box) => Math.max(box.right - box.left, 0) * Math.max(box.bottom - box.top, 0);
const middleOf = (box) => ({
  x: Math.round((box.left + box.right) / 2), y: Math.round((box.top + box.bottom) / 2),
});
const overlap = (a, b) => ({
  left: Math.max(a.left, b.left), top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom),
});
const viewBox = () => ({ left: 0, top: 0, right: view.width(), bottom: view.height() });
const nameOf = (element) => `<${element.localName}${element.id ? ` id="${element.id}"` : ""}>`;

function opacityOf(colour) {
  const alpha = /^rgba\(.*, ([\d.]+)\)$|\/ ([\d.]+)\)$/.exec(colour);
  return alpha ? Number(alpha[1] ?? alpha[2]) : 1;
}

/** The view, and as much of the page as a player can scroll to. */
function reachableBox() {
  const root = document.documentElement;
  const locked = [root, document.body].some((e) => e && /hidden|clip/.test(getComputedStyle(e).overflowY));
  if (locked) return viewBox();
  const [left, upper] = [-view.scrollX(), -view.scrollY()];
  return {
    left, top: upper,
    right: left + Math.max(Math.min(root.scrollWidth, 2 * view.width()), view.width()),
    bottom: upper + Math.max(Math.min(root.scrollHeight, 3 * view.height()), view.height()),
  };
}

// A closed shadow root shows as much as an open one.
const shadowRoots = new WeakMap();
wrap(Element.prototype, "attachShadow", (attach) => function (options) {
  const root = attach.call(this, options);
  shadowRoots.set(this, root);
  return root;
});

function visibleElements() {
  const found = [];
  const reach = reachableBox();
  const visit = (element, clip, floating) => {
    if (found.length >= MAX_ELEMENTS) return;
    const style = getComputedStyle(element);
    if (style.display === "none" || style.opacity === "0") return;
    if (element.localName === "script" || element.localName === "style") return;
    noteHandlers(element); // A wrapper with no size of its own still hears its children.
    const whole = element.getBoundingClientRect();
    if (style.position === "fixed") clip = viewBox();
    const box = overlap(whole, clip);
    const placed = style.position === "fixed" || style.position === "absolute";
    if (style.visibility === "visible" && (area(box) >= 1 || element instanceof SVGGeometryElement)) {
      found.push({ element, style, box, whole, floating: floating || placed });
    }
    const clips = element !== document.body && style.position !== "static" && style.overflow === "hidden";
    for (const child of [...element.children, ...(shadowRoots.get(element) ?? element.shadowRoot)?.children ?? []]) {
      visit(child, clips ? box : clip, floating || placed);
    }
  };
  noteHandlers(document.documentElement);
  for (const element of document.documentElement.children) visit(element, reach, false);
  return withoutHidden(found);
}

/** Drops what lies wholly under a large opaque panel, such as a title that was never removed. */
function withoutHidden(found) {
  const panels = found.filter(({ style, box }) =>
    style.position !== "static" && area(box) > view.width() * view.height() / 12 && style.opacity === "1"
    && (opacityOf(style.backgroundColor) === 1 || /^[\w-]*gradient\((?!.*rgba)/.test(style.backgroundImage)));
  return found.filter(({ element, box }) => !panels.some((panel) => {
    if (panel.element.contains(element) || element.contains(panel.element)) return false;
    if (area(overlap(box, panel.box)) < area(box) * 0.97) return false;
    const { x, y } = middleOf(box);
    const stack = document.elementsFromPoint(x, y);
    const above = stack.indexOf(panel.element);
    return above >= 0 && above < stack.indexOf(element);
  }));
}

function ownText(element) {
  let text = "";
  for (let node = element.firstChild; node; node = node.nextSibling) {
    if (node.nodeType === Node.TEXT_NODE) text += node.data;
  }
  return text.trim();
}

function looksOf(item) {
  const { element, whole } = item;
  const place = [whole.left + view.scrollX(), whole.top + view.scrollY(), whole.width, whole.height];
  return place.map(Math.round).join() + ownText(element) + (item.paint = paintOf(item));
}

function paintOf({ element, style }) {
  let looks = "";
  for (const name of LOOKS) looks += style[name];
  if (element instanceof SVGElement) return looks + style.fill + style.stroke + style.d;
  if (element.localName === "img") return looks + element.src;
  if (element.matches("progress, meter")) return looks + element.value;
  if (element.localName === "input") return looks + element.checked; // Typing is the browser's doing.
  for (const part of element.firstElementChild ? [] : ["::before", "::after"]) {
    const extra = getComputedStyle(element, part);
    if (extra.content !== "none") looks += extra.content + extra.backgroundColor + extra.transform;
  }
  return looks;
}

/** A sentence broken up by <b> or <kbd> is read whole. */
function isSentence(element) {
  return element.firstElementChild
    && [...element.children].every((child) => getComputedStyle(child).display.startsWith("inline"));
}

/** Whether a line was already read, as part of the sentence of an element around it. */
function isRepeat(element, line, sentences) {
  for (let outer = element.parentElement; outer; outer = outer.parentElement) {
    if (sentences.get(outer)?.includes(line.toLowerCase())) return true;
  }
  return false;
}

function isButton({ element, style, box }) {
  if (element.disabled || element.localName === "canvas" || element === document.body) return false;
  if (element.localName === "a" && element.href && element.origin !== origin && element.protocol !== "javascript:") {
    return false;
  }
  if (element.matches(BUTTONS)) return true;
  if (area(box) > view.width() * view.height() / 4) return false;
  if (pressable.has(element)) return true;
  const parent = element.parentElement;
  return /pointer|grab|move/.test(style.cursor) && !(parent && getComputedStyle(parent).cursor === style.cursor);
}

function describeButton({ element, box }) {
  const shown = overlap(box, viewBox());
  const inView = area(shown) > area(box) / 2;
  const middle = middleOf(inView ? shown : box);
  const hit = inView ? document.elementFromPoint(middle.x, middle.y) : null;
  const reached = !hit || element.contains(hit) || hit.shadowRoot || shadowRoots.has(hit);
  const label = element.innerText || element.getAttribute("value") || "";
  return {
    ...middle,
    box,
    inside: inView,
    label: tidy(label),
    name: tidy([element.ariaLabel, element.title, element.id].filter(Boolean).join(" ")),
    cover: reached ? "" : nameOf(hit),
    leaves: element.localName === "a" && /^http/.test(element.href) && element.pathname !== location.pathname,
  };
}

function canvasTexts({ element, whole }) {
  const texts = drawings.get(element)?.texts ?? [];
  return texts
    .filter(({ x, y }) => x >= 0 && y >= 0 && x <= element.width && y <= element.height)
    .map(({ text, x, y }) => ({
      text: tidy(text), over: true,
      x: Math.round(whole.left + x * whole.width / element.width),
      y: Math.round(whole.top + y * whole.height / element.height),
    }));
}

function liesUnderCanvas({ element, box }) {
  if (!drawnCanvases.size) return false;
  const { x, y } = middleOf(box);
  const stack = document.elementsFromPoint(x, y);
  return stack.slice(0, Math.max(stack.indexOf(element), 0)).some(({ localName }) => localName === "canvas");
}

function survey() {
  const seen = { hash: 0, texts: [], buttons: [], fields: [], elements: [] };
  if (!document.documentElement) return seen;
  noteHandlers(window);
  noteHandlers(document);
  seen.elements = visibleElements();
  const sentences = new Map();
  for (const item of seen.elements) {
    const { element, box } = item;
    seen.hash = mixText(seen.hash, looksOf(item));
    if (element.localName === "canvas") seen.texts.push(...canvasTexts(item));
    else if (ownText(element)) {
      const over = item.floating && !liesUnderCanvas(item);
      const whole = isSentence(element);
      const lines = (whole ? element.innerText ?? "" : ownText(element)).split("\n", 8).map(tidy);
      if (whole) sentences.set(element, lines.join(" ").toLowerCase());
      for (const text of lines) {
        seen.texts.push({ text, over, repeat: isRepeat(element, text, sentences), ...middleOf(box) });
      }
    }
    if (element.matches(FIELDS) && !element.disabled && !element.readOnly) {
      const numeric = element.type === "number" || element.inputMode === "numeric";
      seen.fields.push({ ...middleOf(box), numeric, filled: element.value !== "" });
    } else if (seen.buttons.length < 120 && isButton(item)) seen.buttons.push(describeButton(item));
  }
  return seen;
}
