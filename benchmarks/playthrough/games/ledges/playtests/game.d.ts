interface Hero {
  x: number;
  y: number;
  vy: number;
}
declare function moveHero(hero: Hero, keys: Set<string>): "dead" | "flag" | null;
