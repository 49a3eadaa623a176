// Runs before the page's own scripts, and keeps the page from moving to where there is no page.
// Even a move that comes to nothing stops the parser, and the rest of the page would be lost.
(deadEnds) => {
  const place = (url) => url.split(/[?#]/)[0]; // A query may hold the time, or a random number.
  const places = new Set(deadEnds.map(place));
  navigation.addEventListener("navigate", (event) => {
    const { url, sameDocument } = event.destination;
    if (!sameDocument && (places.has(place(url)) || !/^https?:/.test(url))) event.preventDefault();
  });
}
