// Shows the sentence of the mark that the pointer or the keyboard is on.
import { byId } from "./dom.js";

const map = /** @type {SVGSVGElement} */ (document.querySelector("#marks"));
const marks = [...map.querySelectorAll("g")];
/** @type {SVGGElement | undefined} */
let current;

/** @param {SVGGElement | undefined} mark */
function select(mark) {
  if (!mark) return;
  current?.removeAttribute("aria-selected");
  byId(current ? `about-${current.id}` : "map-keys").hidden = true;
  current = mark;
  mark.setAttribute("aria-selected", "true");
  map.setAttribute("aria-activedescendant", mark.id);
  byId(`about-${mark.id}`).hidden = false;
}

/**
 * The first mark that fits, going round from the current one.
 * @param {1 | -1} direction
 * @param {(mark: SVGGElement) => boolean} fits
 */
function next(direction, fits = () => true) {
  const order = direction > 0 ? marks : [...marks].reverse();
  const after = current ? order.indexOf(current) + 1 : 0;
  return [...order.slice(after), ...order.slice(0, after)].find(fits);
}

/** @param {SVGGElement} mark */
const ofAnotherSense = (mark) => mark.dataset.answer !== current?.dataset.answer;

/** @type {Record<string, () => SVGGElement | undefined>} */
const MOVES = {
  arrowright: () => next(1),
  arrowleft: () => next(-1),
  arrowdown: () => next(1, ofAnotherSense),
  arrowup: () => next(-1, ofAnotherSense),
  home: () => marks[0],
  end: () => marks.at(-1),
  d: () => next(1, (mark) => Boolean(mark.querySelector(".dispute"))),
};

map.addEventListener("keydown", (event) => {
  const move = MOVES[event.key.toLowerCase()];
  if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  select(move());
});

// The nearest mark, and not the topmost, so that overlapping ones can all be reached.
for (const type of /** @type {const} */ (["pointermove", "pointerdown"])) {
  map.addEventListener(type, ({ target, clientX, clientY }) => {
    if (target === map) return;
    const distances = marks.map((mark) => {
      const { x, y, width, height } = mark.getBoundingClientRect();
      return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
    });
    select(marks[distances.indexOf(Math.min(...distances))]);
  });
}

/** @param {string | null} answer null for all */
function singleOut(answer) {
  for (const mark of marks) mark.classList.toggle("faded", answer !== null && mark.dataset.answer !== answer);
}

for (const entry of document.querySelectorAll(".legend li")) {
  entry.addEventListener("pointerenter", () => singleOut(entry.getAttribute("data-answer")));
  entry.addEventListener("pointerleave", () => singleOut(null));
}
