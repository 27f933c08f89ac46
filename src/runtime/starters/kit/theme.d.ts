// The type of the theme.js that remix/assembly.py writes for each game.
declare const THEME: {
  id: string;
  title: string;
  language: "en" | "zh";
  seed: number;
  credit: string;
  font?: string;
  palette: Record<string, string>;
  colours?: Record<string, string>;
  images: Record<string, string>;
  atlases?: Record<string, string>;
  backdrop: Record<string, number>;
  sounds: Record<string, string>;
  text: Record<string, string>;
};
