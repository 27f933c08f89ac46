// Draws a WebGL frame small, on copies of its targets, for a look that needs only a fingerprint.

const DRAFT_SIDE = { plain: 512, costly: 176 };
const SMALLEST_DRAFT = 64;

/** @type {(side: number, shrink: number) => number} */
const draftSide = (side, shrink) => Math.min(side, Math.max(Math.ceil(side / shrink), SMALLEST_DRAFT));

/** @param {GLFrame} frame */
const drawsOf = (frame) => frame.calls.filter((call) => "target" in call);

/** @param {GLFrame} frame Whether it is lit or has several passes, and so is slow in software. */
const isCostly = (frame) => drawsOf(frame).some(({ program, target }) => program?.costly || target.object);

/** @type {(context: GLContext, image: GLImage, shrink: number) => object} */
function draftImage(context, image, shrink) {
  const { gl } = context;
  return getOrMake(image.drafts, shrink, () => {
    const isTexture = image.target !== GL.RENDERBUFFER;
    const draft = isTexture ? gl.createTexture() : gl.createRenderbuffer();
    if (isTexture) borrowUnit(context, 0, image.target, draft);
    else gl.bindRenderbuffer(GL.RENDERBUFFER, draft);
    for (const allocate of image.allocations.values()) allocate(draftSide(image.width, shrink), draftSide(image.height, shrink));
    image.parameters.forEach(runGL);
    return draft;
  });
}

/** @type {(context: GLContext, image: GLImage) => void} */
function dropDrafts(context, image) {
  if (!image.drafts.size) return;
  withOwnCalls(context, () => {
    for (const draft of image.drafts.values()) context.gl[image.target === GL.RENDERBUFFER ? "deleteRenderbuffer" : "deleteTexture"](draft);
  });
  image.drafts.clear();
}

/** @type {(context: GLContext, target: GLTarget, shrink: number) => WebGLFramebuffer} */
function draftTarget(context, target, shrink) {
  const { gl } = context;
  const draft = getOrMake(target.drafts, shrink, () => gl.createFramebuffer());
  gl.bindFramebuffer(GL.FRAMEBUFFER, draft);
  for (const [point, { image, face }] of target.attachments) {
    const object = draftImage(context, image, shrink);
    if (face === GL.RENDERBUFFER) gl.framebufferRenderbuffer(GL.FRAMEBUFFER, point, face, object);
    else gl.framebufferTexture2D(GL.FRAMEBUFFER, point, face, object, 0);
  }
  if (target.drawBuffers) runGL(target.drawBuffers);
  return draft;
}

/** @type {(numbers: number[], target: GLTarget, shrink: number) => [number, number, number, number]} Pairs of x and y. */
function shrinkBox(numbers, { size: { width, height } }, shrink) {
  const [a, b, c, d] = numbers.map((number, at) => {
    const side = at % 2 ? height : width;
    return Math.round(number * draftSide(side, shrink) / side);
  });
  return [a, b, c, d];
}

/** @type {(context: GLContext, frame: GLFrame) => HTMLCanvasElement | null} Null if it needs its full size. */
function drawDraft(context, frame) {
  const { gl, screen } = context;
  const draws = drawsOf(frame);
  if (draws.some(({ program, fullSize }) => program?.countsPixels || fullSize)) return null;
  const { width, height } = screen.size;
  const shrink = Math.ceil(Math.max(width, height) / DRAFT_SIDE[isCostly(frame) ? "costly" : "plain"]);
  /** @type {Map<GLTarget, WebGLFramebuffer>} */
  const drafts = new Map();
  /** @param {GLTarget} target */
  const draftOf = (target) => getOrMake(drafts, target, () => draftTarget(context, target, shrink));
  /** @type {Set<GLImage>} */
  const drawn = new Set();
  replayFrom(context, frame, (draw, from) => {
    if (from !== frame) return;
    const { target, source, call } = draw;
    const sourceDraft = source && draftOf(source);
    gl.bindFramebuffer(GL.FRAMEBUFFER, draftOf(target));
    gl.viewport(...shrinkBox(draw.viewport, target, shrink));
    gl.scissor(...shrinkBox(draw.scissor, target, shrink));
    for (const { unit, target: kind, image } of draw.samples) {
      borrowUnit(context, unit, kind, image && (drawn.has(image) ? draftImage(context, image, shrink) : image.object));
    }
    for (const { image } of target.surfaces) drawn.add(image);
    if (!source || !sourceDraft) return runGL(call);
    gl.bindFramebuffer(GL.READ_FRAMEBUFFER, sourceDraft);
    const boxes = [source, target].flatMap((each, at) => shrinkBox(call.values.slice(4 * at), each, shrink));
    return runGL({ ...call, values: [...boxes, ...call.values.slice(8)] });
  });
  const pixels = new ImageData(draftSide(width, shrink), draftSide(height, shrink));
  withOwnCalls(context, () => {
    const packBuffer = gl instanceof GL && gl.getParameter(GL.PIXEL_PACK_BUFFER_BINDING);
    if (packBuffer) gl.bindBuffer(GL.PIXEL_PACK_BUFFER, null);
    gl.bindFramebuffer(GL.FRAMEBUFFER, draftOf(screen));
    gl.readPixels(0, 0, pixels.width, pixels.height, GL.RGBA, GL.UNSIGNED_BYTE, pixels.data);
    if (packBuffer) gl.bindBuffer(GL.PIXEL_PACK_BUFFER, packBuffer);
  });
  return canvasOf(pixels, Boolean(gl.getContextAttributes()?.alpha));
}

const draftPen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
const putPixels = draftPen.putImageData.bind(draftPen);

/** @type {(pixels: ImageData, seeThrough: boolean) => HTMLCanvasElement} WebGL's rows run upwards. */
function canvasOf({ data, width, height }, seeThrough) {
  const upright = new ImageData(width, height);
  const [from, to] = [data, upright.data].map(({ buffer }) => new Uint32Array(buffer));
  for (let y = 0; y < height; y++) to.set(from.subarray(y * width, (y + 1) * width), (height - 1 - y) * width);
  for (let at = 0, bytes = upright.data; at < bytes.length; at += 4) {
    // Light that is added where nothing is opaque still shows.
    if (bytes[at + 3] < 255) bytes[at + 3] = seeThrough ? Math.max(bytes[at], bytes[at + 1], bytes[at + 2], bytes[at + 3]) : 255;
  }
  Object.assign(draftPen.canvas, { width, height });
  putPixels(upright, 0, 0);
  return draftPen.canvas;
}
