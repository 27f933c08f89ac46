// Runs once on each page, after a moment to read it.
window.player = function* () {
  yield* bot.wait(2);
  const { stage, result } = bot.state;
  if (!stage && !result) yield* bot.click("Begin");
  if (stage === "harbour") {
    yield* bot.click("Take the oil");
    yield* bot.click("Follow the cliff path");
  }
  if (stage === "cottage") {
    yield* bot.click("Pocket the matches");
    yield* bot.click("Cross the causeway");
  }
  if (stage === "gate") {
    yield* bot.click(/** @type {Element} */ (document.querySelector("input")));
    yield* bot.type("Petrel");
    yield* bot.press("Enter");
  }
  if (stage === "tower") yield* bot.click("Light the lamp");
};
