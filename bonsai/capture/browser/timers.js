// Runs before the page's own scripts, and counts the short timers that have yet to fire.
() => {
  const LONGEST = 3000;
  const DEEPEST = 3; // A timer that keeps setting itself again is a clock, not a delay.
  const { setTimeout, clearTimeout } = window;
  const waiting = new Set();
  let depth = 0;

  window.setTimeout = (callback, delay = 0, ...args) => {
    if (typeof callback !== "function") return setTimeout(callback, delay, ...args);
    const ownDepth = depth + 1;
    const id = setTimeout(() => {
      waiting.delete(id);
      depth = ownDepth;
      try {
        callback.apply(window, args);
      } finally {
        depth = 0;
      }
    }, delay);
    if (delay <= LONGEST && ownDepth <= DEEPEST) waiting.add(id);
    return id;
  };
  window.clearTimeout = window.clearInterval = (id) => {
    waiting.delete(id);
    clearTimeout(id);
  };
  // Our other scripts share no variables with the page, so they ask by an event.
  addEventListener("bonsai-idle", (event) => waiting.size && event.preventDefault());
}
