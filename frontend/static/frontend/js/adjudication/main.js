/**
 * The adjudicator's screen.
 * @import {Dispute, Verdict} from "./types.js"
 */

import "../help.js";
import { byId, element, isPressed, press, say } from "../dom.js";
import { answersOnOffer } from "../judging.js";
import { Kept } from "../kept.js";
import { leaveOnEnter } from "../keys.js";
import { outbox } from "../outbox.js";
import { noticeChanges } from "../sense-changes.js";
import { ownSenses } from "../senses.js";
import { frameSentence, showSentence } from "../stage.js";
import { agreedSpans, showContenders, showPrecedents } from "./contenders.js";
import { evidenceFor, showHistory, showNeighbours } from "./evidence.js";
import { listGroup, ticked } from "./group.js";
import { renderMargin } from "./margin.js";
import { byPassage, pile, refusedOn } from "./pile.js";
import { standingText } from "./wording.js";

const list = answersOnOffer(choose);
const reason = byId("reason", HTMLTextAreaElement);
/** By item, the reason being written. @type {Kept<string>} */
const drafts = new Kept("reason");

/** The item on screen. @type {Dispute | undefined} */
let displayed;
/** The first of two senses to accept. */
let first = "";
/** Counts the drawings, so that slow evidence is not added to a later one. */
let drawing = 0;

function render() {
  const dispute = pile.current;
  byId("item").hidden = !dispute;
  byId("rest").hidden = !!dispute;
  byId("show-history", HTMLButtonElement).disabled = !dispute;
  byId("by-estimate").hidden = !pile.guesses.size;
  renderMargin();
  if (dispute === displayed) return;
  displayed = dispute;
  first = "";
  reason.value = (dispute && (drafts.get(dispute.id) ?? refusedOn(dispute)?.body.reason)) ?? "";
  press("accept-two", false);
  press("whole-group", false);
  listGroup([]);
  if (!dispute) return;
  // The labels, and what has happened to the item, stand just under the sentence.
  scrollTo(0, 0);
  draw(dispute);
}

/** @param {Dispute} dispute */
function draw(dispute) {
  const grouped = isPressed("whole-group");
  showSentence({ ...dispute.occurrence, spans: agreedSpans(dispute) });
  byId("single").hidden = grouped;
  byId("stage").classList.toggle("stage-wide", grouped || isPressed("show-neighbours"));
  for (const side of ["before", "after"]) byId(side).replaceChildren();
  const guess = isPressed("by-estimate") && !grouped ? pile.guesses.get(dispute.id) : undefined;
  showContenders(dispute, grouped ? pile.group : [dispute], guess);
  list.show(dispute.senses, dispute.occurrence.tag);
  for (const label of dispute.contenders) {
    const count = dispute.labels.filter((vote) => vote.label === label).length;
    if (!grouped) list.note(label, element("span", "tag accent", say("share", { count, total: dispute.labels.length })));
  }
  drawStanding(dispute);
  drawEvidence(dispute);
  noticeChanges(dispute.lemma.id, ownSenses(dispute.senses));
}

/** @param {Dispute} dispute */
async function drawEvidence(dispute) {
  const mine = ++drawing;
  const evidence = await evidenceFor(dispute);
  if (mine !== drawing) return;
  if (evidence) showPrecedents(dispute, evidence);
  if (isPressed("show-neighbours")) {
    showNeighbours(evidence);
    frameSentence();
  }
  if (pile.upcoming) evidenceFor(pile.upcoming);
}

/** @param {Dispute} dispute */
function drawStanding(dispute) {
  const prompts = [
    isPressed("accept-two") && say(first ? "second-of-two" : "first-of-two"),
    isPressed("whole-group") && say("whole-group", { count: ticked().length }),
  ].filter(Boolean);
  byId("standing").textContent = prompts.join(" ") || standingText(dispute);
  const refused = dispute.verdicts.length ? undefined : refusedOn(dispute);
  byId("refused").hidden = !refused;
  byId("refused-text").textContent = refused ? `${say("refused", { verdict: refused.said ?? "" })} ${refused.refusal}` : "";
  byId("keep").hidden = !dispute.decision || prompts.length > 0 || dispute.verdicts.length > 0 || !!refused;
  list.select(first || null);
}

/**
 * @param {Verdict["action"]} action
 * @param {string[]} labels
 */
function rule(action, labels = []) {
  const disputes = isPressed("whole-group") ? ticked() : displayed ? [displayed] : [];
  if (!disputes.length) return;
  if (displayed) drafts.set(displayed.id, undefined);
  displayed = undefined;
  pile.rule(disputes, { action, labels, reason: reason.value });
}

/** @param {string} label */
function choose(label) {
  if (!displayed) return;
  if (!isPressed("accept-two")) return rule("decide", [label]);
  if (!displayed.senses.some(({ key }) => key === label)) return;
  const extentOf = (/** @type {string} */ key) => displayed?.senses.find((sense) => sense.key === key)?.expression;
  // Two senses are accepted for the same words, so one of another extent starts afresh.
  if (JSON.stringify(extentOf(first)) !== JSON.stringify(extentOf(label))) first = "";
  if (first && first !== label) return rule("decide", [first, label]);
  first = first ? "" : label;
  drawStanding(displayed);
}

/** What each button does to the item on screen. @type {Record<string, (item: Dispute) => void>} */
const TOOLS = {
  "accept-two"(item) {
    press("accept-two");
    first = "";
    drawStanding(item);
  },
  "whole-group"(item) {
    press("whole-group");
    listGroup(isPressed("whole-group") ? pile.group : []);
    draw(item);
  },
  "show-neighbours"(item) {
    press("show-neighbours");
    draw(item);
  },
  "by-estimate"() {
    press("by-estimate");
    displayed = undefined;
    pile.orderByEstimate(isPressed("by-estimate"));
  },
  keep({ decision }) {
    reason.value ||= decision?.reason ?? "";
    if (decision) rule(decision.labels.length ? "decide" : "exclude", decision.labels);
  },
  "leave-it": (item) => pile.leave(item),
  exclude: () => rule("exclude"),
  "send-back": () => rule("send_back"),
  skip: () => pile.goTo(pile.upcoming),
  back: () => pile.back(),
  "show-history": showHistory,
  "show-guidelines": () => byId("guidelines", HTMLDialogElement).showModal(),
};

function undo() {
  displayed = undefined;
  reason.value = pile.undo();
  keepReason();
}

function keepReason() {
  if (displayed) drafts.set(displayed.id, reason.value || undefined);
}

for (const [id, act] of Object.entries(TOOLS)) byId(id).addEventListener("click", () => displayed && act(displayed));
byId("start-again").addEventListener("click", () => pile.goTo(pile.left[0]));
byId("undo").addEventListener("click", undo);
byId("contenders").addEventListener("click", ({ target }) => {
  const choice = target instanceof Element && target.closest("button");
  if (choice) choose(choice.dataset.label ?? "");
});
byId("group-items").addEventListener("change", () => displayed && drawStanding(displayed));
reason.addEventListener("input", keepReason);
leaveOnEnter(reason);

outbox.addEventListener("change", () => displayed && !byId("refused").hidden && drawStanding(displayed));
pile.addEventListener("change", render);
if (byPassage) press("show-neighbours", true);
pile.load().then(() => pile.loadGuesses());
