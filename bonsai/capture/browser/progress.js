// How far the page has come: how much it says, and whether it shows that more is on the way.
() => {
  const UNREAD = "script, style, noscript, nav, aside, footer, [role=navigation], body > header";
  const SPINNER = "[aria-busy=true], .loading, .spinner, .skeleton";
  const LOADING = /^(loading\b.{0,30}(\.\.\.|…)|loading|please wait\W*)$/i;
  let size = 0;
  let placeholder = false;

  const nodes = document.body ? [document.body] : [];
  while (nodes.length) {
    const node = nodes.pop();
    if (node.nodeType === Node.TEXT_NODE) {
      const text = node.data.trim();
      size += text.length;
      const parent = node.parentElement;
      placeholder ||= LOADING.test(text) && !parent?.closest("pre, code") && parent?.checkVisibility();
    } else if (node.nodeType === Node.ELEMENT_NODE && !node.matches(UNREAD)) {
      placeholder ||= node.matches(SPINNER) && node.checkVisibility();
      for (const child of node.childNodes) nodes.push(child);
      for (const child of node.shadowRoot?.childNodes ?? []) nodes.push(child);
    }
  }
  const idle = dispatchEvent(new Event("bonsai-idle", { cancelable: true }));
  const busy = document.readyState === "loading" || !idle;
  return JSON.stringify({ size, busy, placeholder: Boolean(placeholder) });
}
