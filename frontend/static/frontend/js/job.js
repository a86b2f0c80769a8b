// Follows a job, and reloads its page when there is a report to show.
import { byId } from "./dom.js";

const bar = byId("progress", HTMLProgressElement);
// A page that can be worked on meanwhile has a #ready, and keeps what was ticked or typed.
const ready = document.getElementById("ready");
let touched = false;
addEventListener("input", () => (touched = true));

function finish() {
  // Said even if the page is asked for again, since a download leaves it on screen.
  if (ready) {
    byId("waiting").hidden = true;
    ready.hidden = false;
  }
  // The form whose answer the job was for.
  const onward = document.getElementById("onward");
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (onward instanceof HTMLFormElement) {
    // Someone who comes Back must be able to go further back.
    if (visit?.type !== "back_forward") HTMLFormElement.prototype.submit.call(onward);
  } else if (!ready || !touched) location.reload();
}

async function follow() {
  try {
    const response = await fetch(String(bar.dataset.url));
    // The job is gone, or no longer this person's to see, and its page will say so.
    if ([403, 404].includes(response.status)) return finish();
    const job = await response.json();
    if (job.finished) return finish();
    byId("activity").textContent = job.activity;
    if (job.total) bar.value = job.done / job.total;
  } catch {
    // The server may be restarting; the job outlives it.
  }
  setTimeout(follow, 500);
}

document.getElementById("back")?.addEventListener("click", () => history.back());
follow();
