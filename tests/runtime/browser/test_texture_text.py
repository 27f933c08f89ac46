"""Words that a WebGL game shows as textures."""

import pytest

pytestmark = pytest.mark.asyncio(loop_scope="module")

PAGE = """<body style="margin: 0"><canvas id="view" width="400" height="300"></canvas><script>
const gl = view.getContext("webgl"), program = gl.createProgram();
for (const [kind, code] of [
  [gl.VERTEX_SHADER, "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 60.; }"],
  [gl.FRAGMENT_SHADER, "uniform sampler2D a;"
    + "void main() { gl_FragColor = texture2D(a, gl_PointCoord); }"],
]) {
  const shader = gl.createShader(kind);
  gl.shaderSource(shader, code); gl.compileShader(shader); gl.attachShader(program, shader);
}
gl.linkProgram(program); gl.useProgram(program);
function label(lines, width, height) {
  const sheet = Object.assign(document.createElement("canvas"), { width, height });
  for (const line of lines) sheet.getContext("2d").fillText(line, width / 2, height / 2);
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, sheet);
  return texture;
}
const textures = {
  a: label(["Game over"], 200, 150), b: label([..."abcdef"], 64, 64), c: label(["Wave 1"], 128, 32),
};
onkeydown = ({ key }) => gl.bindTexture(gl.TEXTURE_2D, textures[key]);
(function frame() { gl.drawArrays(gl.POINTS, 0, 1); requestAnimationFrame(frame); })();
</script>"""


async def test_only_the_texture_that_is_drawn_is_read(tester, game):
    async with tester.open(game(PAGE)) as page:
        assert (await page.look()).lines == ("Wave 1",)
        await page.run("press a")
        [text] = (await page.look()).texts
        assert (text.text, 200 < text.x < 270, 130 < text.y < 155) == ("Game over", True, True)
        await page.run("press b")
        assert (await page.look()).lines == ()
