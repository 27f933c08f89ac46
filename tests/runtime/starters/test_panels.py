"""The kit's nine-slices and effects, in a real browser."""

import pytest

pytestmark = pytest.mark.browser
ASK = """(() => {
  const drawn = (draw) => {
    K.g.setTransform(K.scale, 0, 0, K.scale, 0, 0);
    K.g.clearRect(0, 0, K.W, K.H);
    K.input.targets.length = 0;
    draw();
    const { data } = K.g.getImageData(0, 0, 400 * K.scale, 300 * K.scale);
    const lit = data.filter((_, n) => n % 4 === 0 && data[n] + data[n + 1] + data[n + 2]).length;
    const targets = K.input.targets.map(({ x, y, w, h }) => [x, y, w, h]);
    const corner = [...K.g.getImageData(0, 0, 20 * K.scale, 20 * K.scale).data];
    return { area: lit / K.scale ** 2, corner, targets };
  };
  const button = () => K.button("Go", 0, 0, 200, 50, () => {});
  const blast = () => {
    K.effects.clear();
    K.effect("blast", 100, 100, 96);
    K.effects.update(0.15);
    K.effects.drawWorld(K.g);
  };
  const panels = [[330, 210], [90, 70]].map(([w, h]) => drawn(() => K.panel(0, 0, w, h)));
  const themed = [button, blast].map(drawn);
  K.atlases = {};
  return { panels, themed, plain: [button, blast].map(drawn) };
})()"""


async def test_a_look_changes_no_hit_area_and_a_theme_may_have_none(tester, games):
    async with tester.open(games["catcher"]) as page:
        await page.run("wait 0.1")
        seen = await page.evaluate(ASK)
    large, small = seen["panels"]
    assert large["corner"] == pytest.approx(small["corner"], abs=3) and large[
        "area"
    ] == pytest.approx(330 * 210, rel=0.015)
    (button, blast), (plain_button, no_blast) = seen["themed"], seen["plain"]
    assert button["targets"] == plain_button["targets"] == [[0, 0, 200, 50]]
    assert button["corner"] != pytest.approx(plain_button["corner"], abs=30)
    assert blast["area"] > 2000 and no_blast["area"] == 0
