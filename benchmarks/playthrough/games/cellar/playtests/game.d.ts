interface Board {
  you: Point;
  barrels: Point[];
}
declare const board: Board;
declare function push(board: Board, key: string): boolean;
declare function solved(board: Board): boolean;
