// The page's HTML as a reader sees it, with open shadow roots in place of their hosts' children.
(maxLength) => {
  const inert = document.implementation.createHTMLDocument();

  const shownChildren = (node) => {
    if (node.shadowRoot) return node.shadowRoot.childNodes;
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    return assigned.length ? assigned : node.childNodes;
  };
  // Scripts have done their work, but math is kept in some.
  const isSpent = (node) => node.localName === "script" && !node.type.startsWith("math/");

  const root = inert.importNode(document.documentElement);
  const pending = [[document.documentElement, root]];
  while (pending.length) {
    const [node, copy] = pending.pop();
    const children = [...shownChildren(node)].reverse();
    while (children.length) {
      const child = children.pop();
      if (child instanceof HTMLSlotElement) {
        children.push(...[...shownChildren(child)].reverse());
      } else if (child.localName !== "noscript") {
        const childCopy = copy.appendChild(inert.importNode(child));
        if (child.nodeType === Node.ELEMENT_NODE && !isSpent(child)) pending.push([child, childCopy]);
      }
    }
  }
  const html = `<!doctype html>${root.outerHTML}`;
  return JSON.stringify({ url: location.href, html: html.slice(0, maxLength) });
}
