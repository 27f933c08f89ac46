// What a player can use. The guide `player` has examples.

interface Point {
  x: number;
  y: number;
}

/** What is held in one frame: keys by `KeyboardEvent.code`, and the pointer in window pixels. */
interface Inputs {
  keys?: string[];
  pointer?: Point & { down?: boolean; button?: "left" | "right" };
}

/** A list of keys stands for `{keys}`, and nothing for no input. */
type Choice = Inputs | string[] | null | undefined | void;
/** Yields what to hold in each frame, and is given the state before the next. */
type Steps<Result = void> = Generator<Choice, Result, any>;
/** Visible text, an element, or a place in the window. */
type Target = string | Element | Point;

interface Search<State, Move> {
  start: State;
  moves: Move[] | ((state: State) => Move[]);
  /** Plays a move on a copy. Change it, or return the next state. `false` is a dead end. */
  step(state: State, move: Move): State | false | void;
  goal(state: State): unknown;
  /** States with one key are tried once. By default it is the whole state, as JSON. */
  key?(state: State): unknown;
  /** States with the lowest are tried first. Without it the search finds the fewest moves. */
  distance?(state: State): number;
  /** In place of `bot.copy`, to leave out what never changes. */
  copy?(state: State): State;
  /** How many states to try: 200,000 by default. */
  limit?: number;
}

interface Bot {
  /** What `gameState()` gives now. */
  readonly state: any;
  /** Frames and seconds since the playthrough began. */
  readonly frame: number;
  readonly time: number;

  wait(seconds: number): Steps;
  hold(inputs: Choice, seconds: number): Steps;
  /** Presses and releases keys, together. */
  press(...keys: string[]): Steps;
  type(text: string): Steps;
  /** Holds `inputs`, or what it gives for each state, until `done`. Throws after `seconds` (60). */
  until(done: (state: any) => unknown, inputs?: Choice | ((state: any) => Choice), seconds?: number): Steps;
  /** A label is waited for, for 10 seconds. */
  click(target: Target, button?: "left" | "right"): Steps;
  drag(from: Target, to: Target, seconds?: number): Steps;
  /** Walks from the cell `at()` to `to` with the arrow keys, over cells for which `open` holds. */
  walk(at: (state: any) => Point, to: Point, open: (x: number, y: number) => unknown): Steps;
  /** Finds the moves that lead to the goal. No game time passes. Throws if there are none. */
  search<State, Move>(search: Search<State, Move>): Steps<Move[]>;

  /** Whether this text is on the screen, in any letter case. */
  sees(text: string): boolean;
  /** The arrow keys for the signs of `x` and `y`. Values within `slack` of zero press nothing. */
  arrows(x: number, y?: number, slack?: number): string[];
  /** The window pixel of a point on the canvas, whose sides measure `width` and `height`. */
  onCanvas(x: number, y: number, width?: number, height?: number): Point;
  /** The cells of a shortest way, after `from`, or null. `to` need not be open. */
  path(from: Point, to: Point, open: (x: number, y: number) => unknown): Point[] | null;
  /** A deep copy that keeps classes and cycles, and shares functions and frozen objects. */
  copy<Value>(value: Value): Value;
  /** The last few notes are shown if the player does not win. */
  log(...values: unknown[]): void;
}

declare const bot: Bot;
declare var player: (state: any) => Choice | Steps;
