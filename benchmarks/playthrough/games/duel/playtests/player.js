// Plays the strongest card that it can pay for.
window.player = (s) => {
  if (s.phase === "title") return bot.click("Start");
  if (s.phase === "reward") return bot.click("Take Fireball");
  if (s.phase !== "turn") return;
  const playable = [...document.querySelectorAll(".card:enabled")];
  for (const name of ["Fireball", "Strike", "Drain", "Guard"]) {
    const card = playable.find((each) => each.textContent?.startsWith(name));
    if (card) return bot.click(card);
  }
  return bot.click("End turn");
};
