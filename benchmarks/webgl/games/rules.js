// The game that every page here draws: collect coins among crates, for 45 seconds.

/** @typedef {{ x: number, z: number }} Place */
/** @typedef {{ hero: Place, coins: Place[], crates: Place[], time: number }} Yard */

/** @param {(yard: Yard) => void} draw Called once a frame. */
function playYard(draw) {
  const anywhere = () => ({ x: Math.random() * 18 - 9, z: Math.random() * 18 - 9 });
  const [coins, crates] = [10, 40].map((length) => Array.from({ length }, anywhere));
  const hero = { x: 0, z: 0 };
  const words = document.body.appendChild(document.createElement("p"));
  words.style.cssText = "position: fixed; top: 0; left: 16px; color: white; font: 24px sans-serif";
  const held = new Set();
  let [score, left, played] = [0, 0, false];
  addEventListener("keyup", ({ key }) => held.delete(key));
  addEventListener("keydown", ({ key }) => {
    held.add(key);
    if (key === "Enter" && left <= 0) [score, left, played] = [0, 45, true];
  });
  /** @type {(place: number, less: string, more: string) => number} */
  const moved = (place, less, more) => Math.max(-9, Math.min(9, place + (+held.has(more) - +held.has(less)) / 8));
  requestAnimationFrame(function frame(now) {
    if (left > 0) {
      left -= 1 / 60;
      hero.x = moved(hero.x, "ArrowLeft", "ArrowRight");
      hero.z = moved(hero.z, "ArrowUp", "ArrowDown");
      for (const coin of coins.filter(({ x, z }) => Math.hypot(x - hero.x, z - hero.z) < 1)) {
        Object.assign(coin, anywhere());
        score++;
      }
    }
    const prompt = played ? "Game over. Press Enter to play again" : "Press Enter to start";
    words.textContent = left > 0 ? `Coins ${score}, time ${Math.ceil(left)}` : prompt;
    draw({ hero, coins, crates, time: now / 1000 });
    requestAnimationFrame(frame);
  });
}
