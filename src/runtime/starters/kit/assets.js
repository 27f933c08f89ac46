// Loads pictures, atlases, sounds and balance.json, with a progress bar.
"use strict";
{
  K.images = {};
  K.atlases = {};
  K.sheets = {};

  // Asked only for a name that a group lacks: "Speed" in the file then answers for `speed`.
  const anyCase = new Proxy(Object.prototype, {
    get(plain, name, group) {
      const wanted = String(name).toLowerCase();
      const key = Object.keys(group).find((each) => each.trim().toLowerCase() === wanted);
      return key ? group[key] : plain[name];
    },
  });
  const isGroup = (value) => value && typeof value === "object" && !Array.isArray(value);

  function merge(target, values) {
    Object.setPrototypeOf(target, anyCase);
    for (const [key, value] of Object.entries(values)) {
      if (typeof value === "string" && /^-?\d+(\.\d+)?$/.test(value)) {
        console.error(`balance.json: ${key} is "${value}", which is text. A number has no quotes.`);
      }
      target[key] = isGroup(value) ? merge(isGroup(target[key]) ? target[key] : {}, value) : value;
    }
    return target;
  }

  // Playloom's tuning panel calls this to change a running game.
  window.applyBalance = (values) => {
    merge(K.balance, values);
    return true;
  };

  const loaded = (element, url) =>
    new Promise((resolve, reject) => {
      element.onload = () => resolve(element);
      element.onerror = () => reject(new Error(`Cannot load ${url}`));
      element.src = url;
    });

  K.fetch = async (url) => {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`Cannot load ${url}`);
    return response;
  };

  async function loadBalance() {
    // A page opened by double click may not fetch, so there a script brings a copy.
    if (location.protocol === "file:") {
      return loaded(document.head.appendChild(document.createElement("script")), "kit/offline.js");
    }
    const text = await (await K.fetch("balance.json")).text();
    try {
      applyBalance(JSON.parse(text));
    } catch (error) {
      throw new Error(`balance.json is not valid JSON: ${error.message}`);
    }
  }

  async function loadAtlas(name, url, balance) {
    const fetched = async () => {
      const text = await (await K.fetch(url)).text();
      try {
        return JSON.parse(text);
      } catch (error) {
        throw new Error(`${url} is not valid JSON: ${error.message}`);
      }
    };
    const copied = () => balance.then(() => K.atlasCopies?.[url.replace(/^\.\//, "")] ?? fetched());
    [K.atlases[name], K.sheets[name]] = await Promise.all([
      location.protocol === "file:" ? copied() : fetched(),
      loaded(new Image(), url.replace(/\.json(?=$|\?)/i, ".png")),
    ]);
  }

  function show(share, message = THEME.title) {
    const { ink, accent } = THEME.palette;
    K.g.setTransform(K.scale, 0, 0, K.scale, 0, 0);
    K.rect(0, 0, K.W, K.H, ink);
    K.text(message, K.W / 2, K.H / 2 - 36, { size: 26, width: K.W - 40 });
    K.bar(K.W / 2 - 140, K.H / 2, 280, 12, share, accent);
  }

  K.load = async () => {
    const balance = loadBalance();
    const jobs = [
      balance,
      K.loadFont(),
      ...Object.entries(THEME.atlases ?? {}).map(([name, url]) => loadAtlas(name, url, balance)),
      ...Object.entries(THEME.images ?? {}).map(async ([name, url]) => {
        K.images[name] = await loaded(new Image(), url);
      }),
      ...Object.entries(THEME.sounds ?? {}).map(([name, url]) => K.audio.load(name, url)),
    ];
    let done = 0;
    show(0);
    const results = await Promise.allSettled(
      jobs.map((job) => job.then(() => show(++done / jobs.length))),
    );
    const failure = results.find((result) => result.status === "rejected")?.reason;
    if (!failure) return;
    show(done / jobs.length, failure.message);
    throw failure;
  };
}
