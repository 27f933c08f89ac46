// Named actions from keys, gamepad and on-screen touch controls, and the pointer.
"use strict";
{
  const KEYS = {
    left: ["ArrowLeft", "KeyA"],
    right: ["ArrowRight", "KeyD"],
    up: ["ArrowUp", "KeyW"],
    down: ["ArrowDown", "KeyS"],
    action: ["Space", "Enter", "KeyZ"],
    alt: ["ShiftLeft", "ShiftRight", "KeyX"],
    pause: ["Escape", "KeyP"],
    mute: ["KeyM"],
  };
  const PAD = { action: 0, alt: 1, pause: 9, up: 12, down: 13, left: 14, right: 15 };
  const STICK_REACH = 56;
  const BUTTON_RADIUS = 50;
  const holders = new Map(); // a key, pad button or finger -> the actions that it holds
  const pressed = new Set();
  const released = new Set();
  const targets = [];
  let clicks = [];
  let padSeen = false;
  let stick = null;
  let tilt = { x: 0, y: 0 };

  const pointer = (K.pointer = {
    x: 0,
    y: 0,
    dx: 0,
    dy: 0,
    down: false,
    pressed: false,
    released: false,
    moved: false,
    get world() {
      const { x, y, zoom } = K.camera;
      return { x: this.x / zoom + x, y: this.y / zoom + y };
    },
  });
  K.touching = matchMedia("(pointer: coarse)").matches;
  K.typed = "";
  K.held = (action) => {
    for (const actions of holders.values()) if (actions.includes(action)) return true;
    return pressed.has(action);
  };
  K.pressed = (action) => pressed.has(action);
  K.released = (action) => released.has(action);
  K.axis = () => {
    const x = K.held("right") - K.held("left");
    const y = K.held("down") - K.held("up");
    const raw = stick ? stick.tilt : tilt.x || tilt.y ? tilt : { x, y };
    const length = Math.max(1, Math.hypot(raw.x, raw.y));
    return { x: raw.x / length, y: raw.y / length };
  };

  function hold(holder, actions) {
    const before = holders.get(holder) ?? [];
    for (const action of actions) if (!before.includes(action)) pressed.add(action);
    for (const action of before) if (!actions.includes(action)) released.add(action);
    actions.length ? holders.set(holder, actions) : holders.delete(holder);
  }

  const directions = ({ x, y }) =>
    Object.entries({ left: -x, right: x, up: -y, down: y })
      .filter(([, amount]) => amount > 0.5)
      .map(([name]) => name);

  function touchButtons() {
    if (!K.touching || K.modal || K.sceneName === "title") return [];
    const { left = {}, right = {} } = K.options.touch ?? {};
    const row = (buttons, start, step) =>
      Object.entries(buttons).map(([action, label], index) => ({
        action,
        label,
        x: start + index * step,
        y: K.H - 84,
      }));
    return [...row(left, 76, 118), ...row(right, K.W - 82, -118)];
  }

  const buttonAt = (spot) => touchButtons().find((button) => K.distance(button, spot) < 64);

  function locate(event) {
    const box = K.canvas.getBoundingClientRect();
    return {
      x: ((event.clientX - box.left) / box.width) * K.W,
      y: ((event.clientY - box.top) / box.height) * K.H,
    };
  }

  function actionsOf(code) {
    const keys = { ...KEYS, ...K.options.keys };
    return Object.keys(keys).filter((action) => keys[action].includes(code));
  }

  function onKey(event) {
    const actions = actionsOf(event.code);
    if (event.type === "keyup") return hold(event.code, []);
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key?.length === 1 && !event.repeat) K.typed += event.key;
    if (!actions.length) return;
    event.preventDefault();
    K.touching = false;
    hold(event.code, actions);
  }

  function onDown(event) {
    K.touching = event.pointerType === "touch";
    const spot = locate(event);
    const target = targets.findLast((box) => K.inside(spot, box));
    const button = buttonAt(spot);
    if (target) return void clicks.push(target.click);
    if (button) return hold(event.pointerId, [button.action]);
    Object.assign(pointer, spot, { id: event.pointerId, down: true, pressed: true });
    if (K.touching && K.options.touch?.stick && !K.modal) stick = { ...spot, tilt: { x: 0, y: 0 } };
  }

  function onMove(event) {
    const spot = locate(event);
    if (holders.has(event.pointerId)) {
      const button = buttonAt(spot);
      return button && hold(event.pointerId, [button.action]);
    }
    if (event.pointerType === "touch" && event.pointerId !== pointer.id) return;
    pointer.dx += spot.x - pointer.x;
    pointer.dy += spot.y - pointer.y;
    Object.assign(pointer, spot, { moved: true });
    if (!stick) return;
    // The stick's base trails the finger, so that turning round takes no long swipe.
    const slack = Math.max(0, 1 - STICK_REACH / K.distance(stick, spot));
    stick.x = K.lerp(stick.x, spot.x, slack);
    stick.y = K.lerp(stick.y, spot.y, slack);
    stick.tilt = { x: (spot.x - stick.x) / STICK_REACH, y: (spot.y - stick.y) / STICK_REACH };
    hold("stick", directions(stick.tilt));
  }

  function onUp(event) {
    hold(event.pointerId, []);
    if (event.pointerId !== pointer.id) return;
    Object.assign(pointer, { id: null, down: false, released: true });
    stick = null;
    hold("stick", []);
  }

  function readPad() {
    const pad = [...navigator.getGamepads()].find(Boolean);
    const [x = 0, y = 0] = pad?.axes ?? [];
    tilt = Math.hypot(x, y) > 0.2 ? { x, y } : { x: 0, y: 0 };
    const buttons = Object.keys(PAD).filter((action) => pad?.buttons[PAD[action]]?.pressed);
    hold("pad", [...buttons, ...directions(tilt)]);
  }

  addEventListener("gamepadconnected", () => (padSeen = true));

  K.input = {
    targets,
    actionsOf,
    listen() {
      addEventListener("keydown", onKey);
      addEventListener("keyup", onKey);
      addEventListener("pointerdown", onDown);
      addEventListener("pointermove", onMove);
      addEventListener("pointerup", onUp);
      addEventListener("pointercancel", onUp);
      addEventListener("contextmenu", (event) => event.preventDefault());
      addEventListener("blur", () => {
        onUp({ pointerId: pointer.id });
        holders.clear();
      });
    },
    poll() {
      if (padSeen) readPad();
      for (const click of clicks.splice(0, 1)) click();
    },
    settle() {
      pressed.clear();
      released.clear();
      K.typed = "";
      clicks = [];
      Object.assign(pointer, { dx: 0, dy: 0, pressed: false, released: false, moved: false });
    },
    draw() {
      const { light, ink } = THEME.palette;
      for (const { action, label, x, y } of touchButtons()) {
        const fill = K.held(action) ? K.tone(light, 0.5) : K.tone(ink, 0.4);
        K.circle(x, y, BUTTON_RADIUS, fill, { stroke: K.tone(light, 0.6) });
        K.text(K.say(label), x, y, { size: 24, width: 84 });
      }
      if (!stick) return;
      K.circle(stick.x, stick.y, STICK_REACH, K.tone(ink, 0.25), { stroke: K.tone(light, 0.4) });
      K.circle(pointer.x, pointer.y, 26, K.tone(light, 0.5));
    },
  };
}
