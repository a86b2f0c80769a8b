/**
 * The labelling screen. A key changes only what is in memory and on screen; the outbox and the
 * queue talk to the server behind it.
 * @import {Assignment, Lemma, Ranking} from "./types.js"
 */

import "../help.js";
import { byId, isPressed, press } from "../dom.js";
import { answersOnOffer } from "../judging.js";
import { leaveOnEnter } from "../keys.js";
import { noticeChanges } from "../sense-changes.js";
import { showSentence } from "../stage.js";
import { amendDraft, draftOf } from "./answers.js";
import { showArguments, toggleArguments } from "./arguments.js";
import { campaign } from "./campaign.js";
import { askAbout, askFor, offerGlosses, showHistory } from "./dialogs.js";
import { loadEntry, markRead, renderEntry, wasRead } from "./entry.js";
import { asAnswered, askForExpression, showExpression } from "./expression.js";
import { renderHeading, renderPrevious } from "./margin.js";
import { offerObjections } from "./objections.js";
import { isFinished, listenToText, loadPassage, showPassage, wordAfter } from "./passage.js";
import { queue } from "./queue.js";
import { showExamples, showNeighbours } from "./reading.js";
import { leaveRest, showRest } from "./rest.js";
import { takeBackSkipped } from "./skipped.js";
import { millisecondsSpent, restartStopwatch, timeAssignment } from "./stopwatch.js";
import { showReason, showSuggestion, watchModel } from "./suggestions.js";
import { answerAll } from "./undo.js";
import { paintWhy, toggleWhy } from "./why.js";
import { post, retract, sendLabel } from "./writes.js";

const ENTRY_EVERY_MS = 30_000;

const list = answersOnOffer(choose);
const comment = byId("comment", HTMLTextAreaElement);

/** The item on screen. @type {Assignment | undefined} */
let displayed;
/** The suggestion on screen. @type {Ranking} */
let shown = [];
let wantsEntry = false;
let cameFromHistory = false;
/** The ids of those answered since the page was loaded. @type {Set<number>} */
const justAnswered = new Set();
/** The first lemma on screen. @type {number | undefined} */
let openedOn;
/** The passage that the address names, until it is on screen. */
let opening = campaign.byText && Number(new URLSearchParams(location.search).get("passage"));

/**
 * The demo's link goes straight to a sentence, past the first entry.
 * @param {Assignment} assignment
 */
function needsNoEntry(assignment) {
  const { id } = assignment.lemma;
  openedOn ??= id;
  if (campaign.byText && !campaign.hasGuidelines) return true;
  return queue.revisited || wasRead(assignment) || (location.hash === "#start" && id === openedOn);
}

function render() {
  const assignment = opening ? undefined : queue.current;
  const reading = assignment && (wantsEntry || !needsNoEntry(assignment));
  const panel = reading ? "entry" : assignment ? "item" : "rest";
  showPanel(panel);
  if (assignment && campaign.byText && !reading) showPassage(assignment);
  renderHeading(assignment);
  renderPrevious();
  if (panel !== "item") displayed = undefined;
  timeAssignment(panel === "item" ? assignment?.id : undefined);
  if (!assignment) return void showRest();
  leaveRest();
  if (reading) renderEntry(assignment);
  else if (assignment !== displayed) display(assignment);
  else if (!shown.length) shown = showSuggestion(assignment, list);
  paintWhy();
  if (reading || !campaign.byText) refreshEntry(assignment.lemma, false);
}

/**
 * @param {Lemma | undefined} lemma
 * @param {boolean} again
 */
async function refreshEntry(lemma, again = true) {
  const entry = lemma && (await loadEntry(lemma, queue.version, again));
  if (!entry) return;
  queue.hearOfSenses(entry.senses?.[0]?.version);
  render();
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
  press("unsure", draft.unsure);
  byId("flagged").hidden = !assignment.flag;
  byId("retract").hidden = !assignment.answer;
  byId("revised").hidden = !assignment.revised;
  byId("sent-back").hidden = typeof assignment.sent_back !== "string";
  byId("sent-back-reason").textContent = assignment.sent_back ?? "";
  const view = showExpression(assignment);
  if (!campaign.byText) {
    showSentence(view.occurrence);
    showArguments(assignment);
  }
  list.show(view.senses, assignment.occurrence.tag);
  list.select(view.label);
  shown = showSuggestion(assignment, list);
  showNeighbours(assignment);
  showExamples(assignment, list, view.senses);
  noticeChanges(assignment.lemma.id, assignment.senses);
  // The browser may have stopped while a comment was being added.
  if (draft.comment && draft.comment !== assignment.answer?.comment) amendAnswer(assignment);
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
  // In a passage that has no word left to label, a revision goes on to the next word.
  const next = queue.revisited && assignment.unit !== queue.ahead[0]?.unit && wordAfter(assignment);
  if (next) queue.goTo(next);
  else if (cameFromHistory && queue.revisited) queue.resumeAfter(assignment);
  else queue.advance(assignment);
  cameFromHistory = Boolean(next);
}

/** @param {string} label */
function choose(label) {
  const assignment = displayed;
  if (!assignment || isFinished()) return;
  const said = details();
  /** @param {object} gloss */
  const accept = (gloss) => {
    const [milliseconds, upcoming] = [millisecondsSpent(), queue.upcoming(assignment)];
    restartStopwatch();
    answerAll([assignment], { ...said, ...gloss, ...asAnswered(assignment, label), milliseconds, upcoming });
    justAnswered.add(assignment.id);
    moveOn(assignment);
  };
  if (label !== "MISSING_SENSE") return accept({});
  offerGlosses(queue.trail.filter(({ lemma }) => lemma.id === assignment.lemma.id));
  const { proposed_gloss } = draftOf(assignment);
  askFor("missing", accept, { proposed_gloss }, (typed) => amendDraft(assignment, typed));
}

/**
 * A comment or a doubt added to a label already given is stored without a further key.
 * @param {Assignment} assignment
 */
function amendAnswer(assignment) {
  const [{ answer }, now] = [assignment, details()];
  if (!answer || (answer.comment === now.comment && answer.unsure === now.unsure)) return;
  restartStopwatch();
  answerAll([assignment], now);
}

/**
 * Where the model speaks after the choice, a second look that changes nothing is time spent too.
 * @param {Assignment} assignment
 */
function keep(assignment) {
  if (campaign.suggestions === "after" && assignment.answer && justAnswered.delete(assignment.id)) {
    sendLabel(assignment, details());
    restartStopwatch();
  }
  moveOn(assignment);
}

/** @param {Assignment} assignment */
function skip(assignment) {
  if (!assignment.answer) post(assignment, "skip");
  moveOn(assignment);
}

/** @param {Assignment} assignment */
function flag(assignment) {
  const { reason = "lemma", comment: said = comment.value } = assignment.flag ?? {};
  byId("withdraw-flag").hidden = !assignment.flag;
  /** @param {Record<string, string>} fields */
  const accept = ({ withdrawn, ...fields }) => {
    post(assignment, "flag", withdrawn ? { ...fields, withdrawn: true } : fields);
    if (!withdrawn) return moveOn(assignment);
    byId("flagged").hidden = true;
    render();
  };
  askAbout([assignment], "flagging", accept, { reason, comment: said.replaceAll("\n", " ") });
}

/** What each button does to the current item. @type {Record<string, (item: Assignment) => void>} */
const TOOLS = {
  start(item) {
    markRead(item);
    wantsEntry = false;
    render();
  },
  guidelines(item) {
    wantsEntry = true;
    render();
    refreshEntry(item.lemma);
  },
  unsure(item) {
    press("unsure");
    amendDraft(item, { unsure: isPressed("unsure") });
    amendAnswer(item);
  },
  "show-neighbours"(item) {
    press("show-neighbours");
    showNeighbours(item);
  },
  "show-examples"(item) {
    press("show-examples");
    showExamples(item, list, showExpression(item).senses);
    showReason(item);
  },
  "show-arguments": toggleArguments,
  why: toggleWhy,
  "find-expression": (item) => askForExpression(item, () => displayed && display(displayed)),
  "lemma-take-back": takeBackSkipped,
  retract(item) {
    retract(item);
    displayed = undefined;
    render();
  },
  skip,
  flag,
  keep,
  resume: () => queue.revisit(undefined),
};

/**
 * @param {Assignment | undefined} assignment
 * @param {boolean} fromHistory
 */
function goBack(assignment, fromHistory) {
  if (!assignment) return;
  [wantsEntry, cameFromHistory] = [false, fromHistory];
  queue.goTo(assignment);
}

/** Show the passage that the address names, at the annotator's first word in it. */
async function openPassage() {
  if (!opening) return;
  await loadPassage(opening, () => true).catch(() => null);
  opening = false;
  goBack(wordAfter(), true);
  render();
}

for (const [id, act] of Object.entries(TOOLS))
  byId(id).addEventListener("click", () => queue.current && act(queue.current));
byId("undo").addEventListener("click", () => goBack(queue.previous, false));
byId("show-history").addEventListener("click", () => showHistory(queue.trail, (picked) => goBack(picked, true)));

if (campaign.byText) {
  listenToText((picked) => goBack(picked, true), (target) => offerObjections(displayed, target));
  byId("object").addEventListener("click", () => offerObjections(displayed));
}

comment.addEventListener(
  "input",
  () => displayed && amendDraft(displayed, { comment: comment.value }),
);
comment.addEventListener("blur", () => displayed && amendAnswer(displayed));
addEventListener("pagehide", () => displayed && amendAnswer(displayed));
leaveOnEnter(comment);

queue.addEventListener("change", render);
document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  // Claims may have expired while the tab was in the background.
  queue.claim();
  refreshEntry(queue.current?.lemma);
});
setInterval(() => document.hidden || refreshEntry(queue.current?.lemma), ENTRY_EVERY_MS);
queue.claim().then(openPassage);
watchModel();
