// What the scripts in this folder are given.

/** The world's own functions, from `browser/world/main.js`. */
declare const __playloom: any;

declare const settings: {
  /** The value, code and number of each key, by its names in lower case. */
  keys: Record<string, [string, string, number]>;
  seed: number;
  /** Where the playthrough stands, since a game may go to another page. */
  frame: number;
  asked: number;
  held: Held;
  realEvents: boolean;
  skill: { reaction: number; slips: number; slipFrames: number } | null;
};
