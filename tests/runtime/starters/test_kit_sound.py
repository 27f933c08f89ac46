"""The kit's effects, crossfades and stings, by what it asks of WebAudio."""

import asyncio

SPY = """{
  window.heard = [];
  const { start, stop } = AudioBufferSourceNode.prototype;
  const gains = new Map();
  const connect = AudioNode.prototype.connect;
  AudioNode.prototype.connect = function (to) {
    gains.set(this, to);
    return connect.call(this, to);
  };
  AudioBufferSourceNode.prototype.start = function (when, offset) {
    const [seconds, pitch] = [this.buffer.duration, this.playbackRate.value];
    heard.push((this.note = { seconds, pitch, offset, volume: gains.get(this).gain.value }));
    start.call(this, when, offset);
  };
  AudioBufferSourceNode.prototype.stop = function (when) {
    this.note.fade = when - this.context.currentTime;
    stop.call(this, when);
  };
  window.decodes = 0;
  const decode = BaseAudioContext.prototype.decodeAudioData;
  BaseAudioContext.prototype.decodeAudioData = function (bytes) {
    decodes += bytes.byteLength > 50000;
    return decode.call(this, bytes);
  };
}"""


async def heard(page, count, where):
    """Decoding takes real time."""
    async with asyncio.timeout(20):
        while len(found := await page.evaluate(f"heard.filter((s) => {where})")) < count:
            await asyncio.sleep(0.05)
    return found


async def test_effects_vary_and_leave_the_games_dice_alone(tester, games):
    async with tester.open(games["survivor"]) as page:
        await page.evaluate(SPY)
        await page.run("press x")
        draws = await page.evaluate("""{
          let draws = 0;
          Math.random = () => ++draws / 100;
          for (let n = 0; n < 9; n++, K.clock++) K.play("coin", n == 8 ? { pitch: 2 } : {});
          draws }""")
        *free, fixed = await heard(page, 9, "s.seconds < 1")
    assert draws == 0 and fixed["pitch"] == 2
    for key, usual in (("pitch", 1), ("volume", 0.6)):
        assert len({each[key] for each in free}) == 8
        assert all(abs(each[key] / usual - 1) < 0.13 for each in free)


async def test_a_boss_brings_its_music_and_a_sting_interrupts_it(tester, games):
    async with tester.open(games["survivor"]) as page:
        await page.evaluate(SPY)
        await page.run("press Enter", "wait 0.2")
        await heard(page, 1, "s.seconds >= 60")
        assert await page.evaluate("decodes") == 1
        await page.run("wait 1")
        await page.evaluate('spawn("boss", 0); 0')
        await page.run("wait 0.1")
        theme, boss = await heard(page, 2, "s.seconds >= 30")
        assert theme["fade"] > 1 and boss["volume"] == 0 and "fade" not in boss
        await page.evaluate("K.end(false)")
        (sting,) = await heard(page, 1, "s.seconds > 2 && s.seconds < 6")
        assert sting["pitch"] == 1
        await page.run("wait 5")
        _, boss, again = await heard(page, 3, "s.seconds >= 30")
        assert boss["fade"] < 0.5 and again["seconds"] == theme["seconds"] and again["offset"] > 1
        assert await page.evaluate("decodes") == 2 and not page.faults.findings
