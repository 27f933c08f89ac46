"""WebGL draws wait until they are needed, and a game cannot tell."""

import io

import pytest
from PIL import Image

pytestmark = pytest.mark.asyncio(loop_scope="module")
PAGE = """<body style="margin:0"><canvas id="view" width="800" height="600"></canvas><script>
const gl = view.getContext("webgl2"), program = gl.createProgram();
let drawn = 0, frame = 0;
for (const [kind, source] of [
  [gl.VERTEX_SHADER, `attribute vec2 at; varying vec2 uv;
    void main() { uv = at / 2. + .5; gl_Position = vec4(at, 0, 1); }`],
  [gl.FRAGMENT_SHADER, `precision highp float; uniform sampler2D map; uniform vec3 add;
    varying vec2 uv; void main() { gl_FragColor = vec4(texture2D(map, %s).rgb + add / 255., 1); }`],
]) {
  const shader = gl.createShader(kind);
  gl.shaderSource(shader, source); gl.compileShader(shader); gl.attachShader(program, shader);
}
gl.linkProgram(program); gl.useProgram(program);
gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
gl.enableVertexAttribArray(0); gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0);
function target() {
  const [buffer, texture] = [gl.createFramebuffer(), gl.createTexture()];
  gl.bindTexture(gl.TEXTURE_2D, texture); gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 800, 600);
  gl.bindFramebuffer(gl.FRAMEBUFFER, buffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  return { buffer, texture };
}
const [a, b] = [target(), target()], corners = new Float32Array(8);
const tint = (...add) => gl.uniform3fv(gl.getUniformLocation(program, "add"), add);
function strip(left, right) {
  corners.set([left, -1, right, -1, left, 1, right, 1]);
  gl.bufferData(gl.ARRAY_BUFFER, corners, gl.STREAM_DRAW);
  gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
}
function begin(to, from) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, to?.buffer ?? null);
  gl.bindTexture(gl.TEXTURE_2D, from?.texture ?? null);
  gl.clear(gl.COLOR_BUFFER_BIT);
}
function pass(to, from, ...add) { begin(to, from); tint(...add); strip(-1, 1); }
function read(from) {
  const pixel = new Uint8Array(4);
  gl.bindFramebuffer(gl.FRAMEBUFFER, from?.buffer ?? null);
  gl.readPixels(9, 9, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  return [...pixel.slice(0, 3)];
}
requestAnimationFrame(function next() {
  if (frame < 40) { frame++; %s }
  requestAnimationFrame(next);
});
</script>"""
TWO_PASSES = "pass(a, null, frame, 0, 0); pass(null, a, 0, 7, 0)"


def colours(png):
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    return [picture.getpixel((x, 300)) for x in (100, 700)]


@pytest.mark.parametrize(
    ("script", "left", "right"),
    [
        pytest.param(TWO_PASSES, (40, 7, 0), None, id="passes"),
        pytest.param(
            "if (frame == 1) pass(a, null, 9, 0, 0); if (frame > 20) pass(null, a, 0, frame, 0);"
            "else pass(null, null, 0, 0, 0)",
            (9, 40, 0), None, id="drawn once",
        ),
        pytest.param(
            "if (frame <= 25) pass(a, null, frame, 0, 0); pass(null, a, 0, 7, 0)",
            (25, 7, 0), None, id="redrawn, then left",
        ),
        pytest.param(
            "const [to, from] = frame % 2 ? [a, b] : [b, a];"
            "pass(to, from, 2, 0, 0); pass(null, to, 0, 7, 0)",
            (80, 7, 0), None, id="feedback",
        ),
        pytest.param(
            "pass(a, b, 2, 0, 0); pass(b, a, 1, 0, 0); pass(null, a, 0, 7, 0)",
            (119, 7, 0), None, id="feedback by a copy",
        ),
        pytest.param(
            "pass(a, null, frame, 0, 0); if (frame % 13 == 0) drawn += read(a)[0];"
            "pass(null, null, drawn, 0, 0)",
            (78, 0, 0), None, id="picking",
        ),
        pytest.param(
            "pass(null, null, 3, 0, 0); drawn += read(null)[0]; pass(null, null, drawn, 0, 0)",
            (120, 0, 0), None, id="reading the screen",
        ),
        pytest.param(
            "if (frame == 1) tint(50, 0, 0); begin(null, null); strip(-1, 0);"
            "if (frame == 40) tint(0, 50, 0); strip(0, 1)",
            (50, 0, 0), (0, 50, 0), id="a uniform and a buffer that change between draws",
        ),
        pytest.param(
            "if (frame == 1) { pass(a, null, 5, 0, 0); pass(b, a, 5, 0, 0);"
            "gl.deleteTexture(a.texture); } pass(null, frame > 9 ? b : null, 0, 7, 0)",
            (10, 7, 0), None, id="a source that is deleted",
        ),
    ],
)  # fmt: skip
async def test_a_screenshot_shows_what_drawing_every_frame_would(tester, game, script, left, right):
    async with tester.open(game(PAGE % ("uv", script))) as page:
        await page.run("wait 0.5")
        before = await page.look()
        assert colours(await page.screenshot()) == [left, right or left]
        assert (await page.look()).hash == before.hash
        assert await page.evaluate("gl.getError()") == 0


async def test_passes_that_nobody_sees_are_not_run(tester, game):
    """The browser's own draws are counted, from beneath the hooks."""
    count = """{ const { prototype } = WebGL2RenderingContext, draw = prototype.drawArrays;
    window.sizes = []; prototype.drawArrays = function (...values) {
      sizes.push(this.getParameter(this.VIEWPORT)[2]); draw.apply(this, values); }; }"""
    async with tester.open(game("")) as blank:
        page = await blank.open_second_tab()
        game(PAGE % ("uv", TWO_PASSES))
        await page.call("Page.addScriptToEvaluateOnNewDocument", source=count)
        await page.load()
        await page.run("wait 0.5")
        assert await page.evaluate("sizes") == [160, 160]  # the look that ends a load
        await page.screenshot()
        assert await page.evaluate("sizes") == [160, 160, 800, 800]


@pytest.mark.parametrize("place", ["uv", "gl_FragCoord.xy / vec2(800, 600)"])
async def test_a_look_sees_a_change_in_any_pass_and_part(tester, game, place):
    script = "begin(a, null); tint(200, 0, 0); strip(drawn, 1); pass(null, a, 0, 0, 0); frame = 0"
    async with tester.open(game(PAGE % (place, script))) as page:
        hashes = []
        for edge in (0.9, 0.92, 0.9):
            await page.evaluate(f"drawn = {edge}")
            await page.run("wait 0.1")
            hashes.append((await page.look()).hash)
    assert hashes[0] == hashes[2] != hashes[1]
