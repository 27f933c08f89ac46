// Every page's rules. The bag goes from page to page in sessionStorage.
const page = /** @type {HTMLElement} */ (document.querySelector("main"));
/** @type {string[]} */
const bag = JSON.parse(sessionStorage.getItem("bag") ?? "[]");

function showChoices() {
  for (const choice of page.querySelectorAll("a, button")) {
    const gives = choice.getAttribute("data-gives");
    const needs = choice.getAttribute("data-needs")?.split(" ") ?? [];
    const taken = gives !== null && bag.includes(gives);
    choice.toggleAttribute("hidden", taken || !needs.every((item) => bag.includes(item)));
  }
}

page.addEventListener("click", (event) => {
  const { gives, forgets } = /** @type {HTMLElement} */ (event.target).dataset;
  if (gives) bag.push(gives);
  if (forgets !== undefined) bag.length = 0;
  sessionStorage.setItem("bag", JSON.stringify(bag));
  showChoices();
});

page.addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.querySelector("input")?.value.trim().toLowerCase() === form.dataset.word) return;
  event.preventDefault();
  page.querySelector("output")?.replaceChildren("The boy shakes his head.");
});

Object.assign(window, {
  gameState: () => ({
    stage: page.dataset.stage || null,
    stages: ["harbour", "cottage", "gate", "tower"],
    result: page.dataset.result || null,
    bag,
  }),
});
showChoices();
