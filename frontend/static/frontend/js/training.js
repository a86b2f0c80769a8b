/**
 * The training round. Feedback comes from the server, so each answer waits for it.
 * @import {Occurrence, Sense} from "./types.js"
 *
 * @typedef {object} Exercise
 * @property {number} id
 * @property {number} attempt
 * @property {{id: number, name: string}} lemma
 * @property {Occurrence} occurrence
 * @property {Sense[]} senses
 *
 * @typedef {object} Training
 * @property {boolean} due
 * @property {number | null} pass_mark
 * @property {number} total
 * @property {number} answered
 * @property {number} right
 * @property {Exercise | null} next
 */

import "./help.js";
import { ApiError, request } from "./api.js";
import { byId, element, pageData, say } from "./dom.js";
import { SenseList } from "./senses.js";
import { showSentence } from "./stage.js";

const CAMPAIGN = `campaigns/${encodeURIComponent(pageData("campaign-name"))}/`;
const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });
const list = new SenseList(answer);

/** @type {Training} */
let training;
/** The item that awaits an answer. @type {Exercise | null} */
let asked = null;
let guidedLemma = 0;

/**
 * Gives undefined, and says why, if the call fails.
 * @param {string} method
 * @param {string} path under the campaign's
 * @param {object} [body]
 */
async function ask(method, path, body) {
  try {
    const found = await request(method, CAMPAIGN + path, body);
    byId("problem").hidden = true;
    return found;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    byId("problem-text").textContent = error.message;
    byId("problem-login").hidden = error.status !== 401;
    byId("problem").hidden = false;
    scrollTo(0, 0);
  }
}

/** @param {"rest" | "item"} panel */
function showPanel(panel) {
  byId("rest").hidden = panel !== "rest";
  byId("item").hidden = byId("progress").hidden = panel !== "item";
}

function showRest() {
  const { due, total, answered, right, pass_mark, next } = training;
  const ended = total > 0 && answered === total;
  const passed = pass_mark && 100 * right >= pass_mark * total;
  const state = !ended ? (due ? "due" : "free") : due ? "failed" : passed ? "passed" : "practised";
  byId("lemma").textContent = byId("progress-bar").ariaLabel;
  byId("rest-title").textContent = say(`${state}-title`);
  byId("rest-text").textContent = say(`${state}-text`, { total, right, mark: percent.format((pass_mark ?? 0) / 100) });
  byId("start").hidden = !due;
  byId("leave").hidden = due;
  byId("practise").hidden = due || !next;
  showPanel("rest");
  if (next) loadGuidelines(next.lemma.id);
}

/** @param {number} done */
function showProgress(done) {
  Object.assign(byId("progress-bar", HTMLProgressElement), { max: training.total, value: done });
  byId("progress-count").textContent = `${done} / ${training.total}`;
}

function showNext() {
  asked = training.next;
  if (!asked) return showRest();
  showSentence(asked.occurrence);
  byId("lemma").textContent = asked.lemma.name;
  byId("feedback").replaceChildren();
  byId("go-on").hidden = true;
  list.show(asked.senses);
  showProgress(training.answered % training.total);
  showPanel("item");
  scrollTo(0, 0);
  loadGuidelines(asked.lemma.id);
}

/** @param {number} lemma */
async function loadGuidelines(lemma) {
  if (guidedLemma === lemma) return;
  guidedLemma = lemma;
  const entry = await ask("GET", `lemmas/${lemma}/`);
  if (!entry || guidedLemma !== lemma) return;
  // The server has sanitised it.
  byId("guidelines-text").innerHTML = entry.lemma_guidelines + entry.campaign_guidelines;
  byId("show-guidelines").hidden = !byId("guidelines-text").hasChildNodes();
}

/** @param {string} label */
async function answer(label) {
  const exercise = asked;
  if (!exercise) return;
  asked = null;
  const feedback = await ask("PUT", `training/${exercise.id}/label/`, { label, attempt: exercise.attempt });
  if (!feedback) return void (asked = exercise);
  training = feedback.training;
  const right = feedback.gold.includes(feedback.label);
  for (const gold of feedback.gold) list.note(gold, element("span", "tag accent", `✓ ${say("gold")}`));
  if (!right) list.note(feedback.label, element("span", "tag warning", `✕ ${say("yours")}`));
  list.select(right ? feedback.label : feedback.gold[0]);
  list.row(feedback.gold[0])?.scrollIntoView({ block: "nearest" });
  byId("feedback").replaceChildren(element("strong", "", say(right ? "right" : "wrong")), " ", feedback.reason);
  byId("go-on").hidden = false;
  byId("go-on").focus({ preventScroll: true });
  showProgress(training.answered);
}

for (const id of ["start", "practise"]) byId(id).addEventListener("click", showNext);
byId("go-on").addEventListener("click", () => (training.answered < training.total ? showNext() : showRest()));
byId("show-guidelines").addEventListener("click", () => byId("guidelines", HTMLDialogElement).showModal());

training = await ask("GET", "training/");
if (training) showRest();
