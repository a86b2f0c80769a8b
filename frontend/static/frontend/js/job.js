// Follows a job, and reloads its page when there is a report to show.
import { byId } from "./dom.js";

const bar = byId("progress", HTMLProgressElement);
// A page that can be worked on meanwhile has a #ready, and keeps what was ticked or typed.
const ready = document.getElementById("ready");
let touched = false;
addEventListener("input", () => (touched = true));

function finish() {
  if (!ready || !touched) return location.reload();
  byId("waiting").hidden = true;
  ready.hidden = false;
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

follow();
