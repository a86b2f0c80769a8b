/**
 * The labelling screen. A key changes only what is in memory and on screen; the outbox and the
 * queue talk to the server behind it.
 * @import {Assignment, Ranking} from "./types.js"
 */

import "../help.js";
import "../outbox-status.js";
import { byId } from "../dom.js";
import { answersOnOffer } from "../judging.js";
import { amendDraft, draftOf, post, sendLabel } from "./answers.js";
import { showArguments, toggleArguments } from "./arguments.js";
import { askFor, offerGlosses, showHistory } from "./dialogs.js";
import { forgetEntry, loadEntry, markRead, renderEntry, wasRead } from "./entry.js";
import { renderHeading, renderPrevious } from "./margin.js";
import { queue } from "./queue.js";
import { isPressed, showExamples, showNeighbours, showSentence } from "./reading.js";
import { leaveRest, showRest } from "./rest.js";
import { takeBackSkipped } from "./skipped.js";
import { millisecondsSpent, restartStopwatch } from "./stopwatch.js";
import { showSuggestion, watchModel } from "./suggestions.js";

const list = answersOnOffer(choose);
const comment = byId("comment", HTMLTextAreaElement);

/** The item on screen. @type {Assignment | undefined} */
let displayed;
/** The suggestion on screen. @type {Ranking} */
let shown = [];
let wantsEntry = false;
let cameFromHistory = false;

function render() {
  const assignment = queue.current;
  const reading = assignment && (wantsEntry || !(assignment.answer || wasRead(assignment.lemma)));
  const panel = reading ? "entry" : assignment ? "item" : "rest";
  showPanel(panel);
  renderHeading(assignment);
  renderPrevious();
  if (panel !== "item") displayed = undefined;
  if (!assignment) return void showRest();
  leaveRest();
  if (reading) renderEntry(assignment);
  else if (assignment !== displayed) display(assignment);
  else if (!shown.length) shown = showSuggestion(assignment, list);
  const upcoming = queue.ahead.find(({ lemma }) => lemma.id !== assignment.lemma.id) ?? assignment;
  for (const { lemma } of [assignment, upcoming])
    loadEntry(lemma).then((isNew) => isNew && render());
}

/** @param {string} panel */
function showPanel(panel) {
  if (!byId(panel).hidden) return;
  for (const name of ["entry", "item", "rest"]) byId(name).hidden = name !== panel;
  scrollTo(0, 0);
  // This tells a screen reader that the keys no longer label.
  if (panel === "entry") byId(panel).focus({ preventScroll: true });
}

/** @param {Assignment} assignment */
function display(assignment) {
  displayed = assignment;
  const draft = draftOf(assignment);
  comment.value = draft.comment;
  byId("unsure").ariaPressed = String(draft.unsure);
  byId("sent-back").hidden = typeof assignment.sent_back !== "string";
  byId("sent-back-reason").textContent = assignment.sent_back ?? "";
  showSentence(assignment);
  showArguments(assignment);
  list.show(assignment.senses, assignment.occurrence.tag);
  list.select(assignment.answer?.label ?? null);
  shown = showSuggestion(assignment, list);
  showNeighbours(assignment);
  showExamples(assignment, list);
  restartStopwatch();
}

/** What is on screen, to go with a label. */
function details() {
  const seen = shown.length ? { shown } : {};
  return {
    ...seen,
    comment: comment.value,
    unsure: isPressed("unsure"),
    milliseconds: millisecondsSpent(),
  };
}

/** @param {Assignment} assignment */
function moveOn(assignment) {
  if (cameFromHistory && queue.revisited) queue.revisit(undefined);
  else queue.advance(assignment);
  cameFromHistory = false;
}

/** @param {string} label */
function choose(label) {
  const assignment = displayed;
  if (!assignment) return;
  const said = details();
  /** @param {object} gloss */
  const accept = (gloss) => {
    sendLabel(assignment, label, { ...said, ...gloss });
    moveOn(assignment);
  };
  if (label !== "MISSING_SENSE") return accept({});
  offerGlosses(queue.trail.filter(({ lemma }) => lemma.id === assignment.lemma.id));
  askFor("missing", accept, { proposed_gloss: draftOf(assignment).proposed_gloss });
}

/**
 * A comment or a doubt added to a label already given is stored without a further key.
 * @param {Assignment} assignment
 */
function amendAnswer(assignment) {
  const [{ answer }, now] = [assignment, details()];
  if (!answer || (answer.comment === now.comment && answer.unsure === now.unsure)) return;
  sendLabel(assignment, answer.label, now);
  restartStopwatch();
}

/**
 * @param {Assignment} assignment
 * @param {"skip" | "flag"} action
 * @param {object} body
 */
function setAside(assignment, action, body) {
  if (!assignment.answer || action === "flag") post(assignment, action, body);
  if (!assignment.answer) assignment.aside = action === "flag" ? "flagged" : "skipped";
  moveOn(assignment);
}

/** @param {string} id */
function toggle(id) {
  byId(id).ariaPressed = String(!isPressed(id));
}

/** What each button does to the current item. @type {Record<string, (item: Assignment) => void>} */
const TOOLS = {
  start(item) {
    markRead(item.lemma);
    wantsEntry = false;
    render();
  },
  guidelines(item) {
    wantsEntry = true;
    render();
    forgetEntry(item.lemma);
    loadEntry(item.lemma).then(render);
  },
  unsure(item) {
    toggle("unsure");
    amendDraft(item, { unsure: isPressed("unsure") });
    amendAnswer(item);
  },
  "show-neighbours"(item) {
    toggle("show-neighbours");
    showNeighbours(item);
  },
  "show-examples"(item) {
    toggle("show-examples");
    showExamples(item, list);
  },
  "show-arguments": toggleArguments,
  "lemma-take-back": takeBackSkipped,
  skip: (item) => setAside(item, "skip", {}),
  flag: (item) => askFor("flagging", (fields) => setAside(item, "flag", fields)),
  keep: moveOn,
  resume: () => queue.revisit(undefined),
};

/**
 * @param {string} id
 * @param {() => void} action
 */
function onClick(id, action) {
  byId(id).addEventListener("click", (event) => {
    // Focus left behind by the mouse would take the next Enter.
    if (event.detail) byId(id).blur();
    action();
  });
}

/**
 * @param {Assignment | undefined} assignment
 * @param {boolean} fromHistory
 */
function goBack(assignment, fromHistory) {
  if (!assignment) return;
  [wantsEntry, cameFromHistory] = [false, fromHistory];
  queue.revisit(assignment);
}

for (const [id, act] of Object.entries(TOOLS))
  onClick(id, () => queue.current && act(queue.current));
onClick("undo", () => goBack(queue.previous, false));
onClick("show-history", () => showHistory(queue.trail, (picked) => goBack(picked, true)));

comment.addEventListener(
  "input",
  () => displayed && amendDraft(displayed, { comment: comment.value }),
);
comment.addEventListener("blur", () => displayed && amendAnswer(displayed));
comment.addEventListener("keydown", (event) => {
  const leaves = event.key === "Escape" || (event.key === "Enter" && !event.shiftKey);
  if (!leaves || event.isComposing) return;
  event.preventDefault();
  comment.blur();
});

queue.addEventListener("change", render);
// Claims may have expired while the tab was in the background.
document.addEventListener("visibilitychange", () => document.hidden || queue.claim());
queue.claim();
watchModel();
