// Effects, music and stings. Browsers keep silent until the first input, so playing waits for it.
"use strict";
{
  /**
   * @typedef {object} Sound
   * @property {string} url
   * @property {ArrayBuffer} bytes
   * @property {Promise<AudioBuffer>} [decoded]
   * @property {number} last When it last played, by `K.clock`.
   * @property {number} position Where a track was left, in seconds.
   *
   * @typedef {object} Voice A sound that is playing.
   * @property {Promise<unknown>} ended
   * @property {(seconds: number) => void} fadeOut
   *
   * @typedef {{volume: number, pitch?: number, loop?: boolean, fadeIn?: number}} Options
   */
  const MUSIC_VOLUME = 0.4;
  const EFFECT_VOLUME = 0.6;
  const LEAST_GAP = 0.05; // the same effect twice at once is only louder
  const RAPID_GAP = 0.3; // an effect that comes this often is played more softly
  const CROSSFADE = 1.2;
  const QUICK_FADE = 0.15;
  const fromDisk = location.protocol === "file:";
  /** @type {Record<string, Sound>} */
  const sounds = {};
  /** @type {AudioContext} */
  let context;
  /** @type {AudioNode} */
  let output;
  let unlocked = false;
  /** @type {string | null} */
  let wanted = "music";
  /** @type {string | undefined} */
  let scenesTrack;
  /** @type {{sound: Sound, voice: Promise<Voice | void>} | undefined} */
  let track;
  /** @type {Promise<Voice | void> | undefined} */
  let sting;
  let seed = 1;

  K.muted = K.saved("muted", false);

  /**
   * A factor near 1. Math.random is the game's: a draw from it here would change what happens next.
   * @param {number} reach
   */
  function varied(reach) {
    seed = (seed * 48271) % 2147483647;
    return 1 + reach * ((2 * seed) / 2147483647 - 1);
  }

  /** @type {(sound: Sound, options: Options) => Promise<Voice>} */
  async function startBuffer(sound, { volume, pitch = 1, loop = false, fadeIn = 0 }) {
    const buffer = await (sound.decoded ??= context.decodeAudioData(sound.bytes));
    const source = new AudioBufferSourceNode(context, { buffer, loop, playbackRate: pitch });
    const level = new GainNode(context, { gain: fadeIn ? 0 : volume });
    const [began, offset] = [context.currentTime, loop ? sound.position : 0];
    if (fadeIn) level.gain.setTargetAtTime(volume, began, fadeIn / 4);
    source.connect(level).connect(output);
    source.start(0, offset);
    return {
      ended: new Promise((resolve) => source.addEventListener("ended", resolve)),
      fadeOut(seconds) {
        sound.position = (offset + context.currentTime - began) % buffer.duration;
        level.gain.setTargetAtTime(0, context.currentTime, seconds / 4);
        source.stop(context.currentTime + seconds * 1.5);
      },
    };
  }

  /**
   * A page that was opened from disk may not read a sound's bytes, so an element plays it.
   * @type {(sound: Sound, options: Options) => Promise<Voice>}
   */
  async function startElement(sound, { volume, pitch = 1, loop = false, fadeIn = 0 }) {
    const element = new Audio(sound.url);
    Object.assign(element, { loop, playbackRate: pitch, preservesPitch: false });
    Object.assign(element, { volume: fadeIn ? 0 : volume, currentTime: loop ? sound.position : 0 });
    let timer = 0;
    /** @type {(goal: number, seconds: number) => void} */
    const fade = (goal, seconds) => {
      const [from, began] = [element.volume, performance.now()];
      clearInterval(timer);
      timer = setInterval(() => {
        const share = Math.min(1, (performance.now() - began) / 1000 / seconds);
        element.volume = K.lerp(from, goal, share);
        if (share < 1) return;
        clearInterval(timer);
        if (!goal) element.pause();
      }, 30);
    };
    await element.play();
    if (fadeIn) fade(volume, fadeIn);
    return {
      ended: new Promise((resolve) => (element.onpause = element.onerror = resolve)),
      fadeOut(seconds) {
        sound.position = element.currentTime % element.duration || 0;
        fade(0, seconds);
      },
    };
  }

  /** @type {(sound: Sound, options: Options) => Promise<Voice | void>} */
  const start = (sound, options) =>
    (fromDisk ? startElement : startBuffer)(sound, options).catch((error) =>
      console.warn(`Cannot play ${sound.url}: ${error}`),
    );

  /** @param {string} name */
  function audible(name) {
    if (!THEME.sounds?.[name]) console.warn(`No sound "${name}" in THEME.sounds.`);
    return unlocked && !K.muted && !K.rehearsing ? sounds[name] : undefined;
  }

  /** Makes what is heard match what is wanted. */
  function updateMusic() {
    const isOn = unlocked && !K.muted && !document.hidden && !sting;
    const [old, sound] = [track, isOn && wanted ? sounds[wanted] : undefined];
    if (sound === old?.sound) return;
    const fadeIn = old || sound?.position ? CROSSFADE : 0;
    track = sound && { sound, voice: start(sound, { volume: MUSIC_VOLUME, loop: true, fadeIn }) };
    // The old track plays on while the new one is decoded, so that there is no gap.
    Promise.all([old?.voice, track?.voice]).then(([voice]) =>
      voice?.fadeOut(isOn ? CROSSFADE : QUICK_FADE),
    );
  }

  /**
   * Plays an effect, a little differently each time. A `pitch` that is given is kept exactly.
   * @param {string} name
   * @param {{volume?: number, pitch?: number}} options
   */
  K.play = (name, { volume = 1, pitch = varied(0.05) } = {}) => {
    const sound = audible(name);
    if (!sound || K.clock - sound.last < LEAST_GAP) return;
    const level = EFFECT_VOLUME * varied(0.12) * (K.clock - sound.last < RAPID_GAP ? 0.7 : 1);
    sound.last = K.clock;
    start(sound, { volume: Math.min(1, volume * level), pitch });
  };

  /**
   * Crossfades to another loop, or to silence.
   * @param {string | null} name
   */
  K.music = (name) => {
    wanted = name;
    updateMusic();
  };

  /**
   * Plays a short piece in place of the music, which then comes back.
   * @param {string} name
   */
  K.sting = async (name) => {
    const sound = audible(name);
    if (!sound) return;
    sting?.then((voice) => voice?.fadeOut(QUICK_FADE));
    const own = (sting = start(sound, { volume: EFFECT_VOLUME }));
    updateMusic();
    await own.then((voice) => voice?.ended);
    if (sting === own) sting = undefined;
    updateMusic();
  };

  K.mute = () => {
    K.muted = !K.muted;
    K.save("muted", K.muted);
    sting?.then((voice) => voice?.fadeOut(QUICK_FADE));
    updateMusic();
  };

  function unlock() {
    if (!fromDisk) {
      context ??= new AudioContext();
      if (!output) (output = context.createDynamicsCompressor()).connect(context.destination);
      if (context.state !== "running") context.resume();
    }
    unlocked = true;
    updateMusic();
  }

  for (const type of ["keydown", "mousedown", "touchend"]) addEventListener(type, unlock);
  document.addEventListener("visibilitychange", updateMusic);

  K.audio = {
    /** @type {(name: string, url: string) => Promise<void>} */
    async load(name, url) {
      try {
        const bytes = fromDisk ? null : await (await K.fetch(url)).arrayBuffer();
        sounds[name] = { url, bytes, last: -1, position: 0 };
      } catch (error) {
        console.warn(/** @type {Error} */ (error).message); // the game is playable without it
      }
    },
    /**
     * Takes what the scene's `music` gives. Only a change counts, so `K.music` still holds.
     * @param {string | undefined} name
     */
    follow(name) {
      if (name === scenesTrack) return;
      scenesTrack = name;
      K.music(name && sounds[name] ? name : "music");
    },
  };
}
