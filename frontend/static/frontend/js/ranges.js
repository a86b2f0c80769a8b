/** Ranges for highlights, which are painted over a text and add no node to it. */

/**
 * The text node and the UTF-16 offset in it at which a code point of the sentence starts.
 * @param {Element} sentence
 * @param {number} point
 * @returns {[Node, number]}
 */
function position(sentence, point) {
  const nodes = document.createTreeWalker(sentence, NodeFilter.SHOW_TEXT);
  for (let node = nodes.nextNode(); node; node = nodes.nextNode()) {
    const points = [...(node.textContent ?? "")];
    if (point <= points.length) return [node, points.slice(0, point).join("").length];
    point -= points.length;
  }
  return [sentence, sentence.childNodes.length];
}

/**
 * @param {Element} sentence
 * @param {[number, number]} span
 */
export function rangeOf(sentence, span) {
  const [[startContainer, startOffset], [endContainer, endOffset]] = span.map((point) => position(sentence, point));
  return new StaticRange({ startContainer, startOffset, endContainer, endOffset });
}
