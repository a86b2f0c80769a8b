"""From a sense's key to the next sentence painted, in Chromium, against the real server.

The campaign is Sequoia's verbs with Wiktionary's senses. Keys come about four a second. A sample
runs from the key event's own timestamp to the first task after the frame that holds the new
sentence, so it includes the wait for that frame.

`--orders` compares the two orders instead, on Senseval-2's texts joined into one, with WordNet.
A trace of some more keys gives the CPU time from key to frame, which a busy machine changes less.
"""

import argparse
import json
import random
import re
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.chromium import launch_chromium
from tests.browser.workspace import accept_invitation
from tests.data import DATA, WORDNET
from tests.sites import running_site, wait_for

ITEMS = 200
TRACED_ITEMS = 40
PADDING_SENSES = 50_000

_PROBE = """
window.samples = [];
addEventListener("keydown", (event) => {
  if (!event.code.startsWith("Digit")) return;
  const word = "#item:not([hidden]) mark:is(#sentence *, [aria-current])";
  const mark = () => document.querySelector(word);
  const old = mark();
  console.timeStamp("key");
  const look = () => {
    if (!document.querySelector("#entry").hidden) return;
    if (!mark() || mark() === old) return requestAnimationFrame(look);
    console.timeStamp("shown");
    const channel = new MessageChannel();
    channel.port1.onmessage = () => samples.push(performance.now() - event.timeStamp);
    channel.port2.postMessage(null);
  };
  requestAnimationFrame(look);
}, true);
"""
_SCRIPT_BYTES = """performance.getEntriesByType("resource")
  .filter(({name}) => name.endsWith(".js"))
  .reduce((sum, {decodedBodySize}) => sum + decodedBodySize, 0)"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orders", action="store_true")
    run = compare_orders if parser.parse_args().orders else vary_the_load
    with (
        tempfile.TemporaryDirectory() as folder,
        running_site(Path(folder) / "home") as site,
        launch_chromium() as browser,
    ):
        run(site, browser, Path(folder))


def vary_the_load(site, browser, folder):
    senses = DATA / "wiktionary" / "verbes.jsonl"
    site.command("import_corpus", *(DATA / "sequoia").glob("*.conllu"), "--name", "sequoia")
    site.command("import_inventory", senses, "--name", "small")
    site.serve("--no-worker")
    report("no added delay", measure(site, browser, "plain", "small"))
    report("200 ms of added delay", measure(site, browser, "delayed", "small", delay=200))
    site.stop()

    site.command("import_inventory", senses, padding(folder), "--name", "large")
    site.serve()
    report("50,000 more senses, a model at work", measure(site, browser, "busy", "large"))


def compare_orders(site, browser, folder):
    texts = (DATA / "senseval2" / "senseval2.data.xml").read_text()
    (folder / "one.data.xml").write_text(re.sub(r"</text>\s*<text [^>]*>", "", texts))
    lemmas = ",".join(set(re.findall(r'<instance [^>]*lemma="([^"]+)"', texts)))
    site.command("import_corpus", folder / "one.data.xml", "--name", "text")
    site.command("import_inventory", WORDNET, "--name", "wordnet", "--lemmas", lemmas)
    site.serve("--no-worker")
    print(f"One text of {len(re.findall('<(?:wf|instance) ', texts)):,} tokens")
    for order in ("lemma", "text"):
        report(
            f"{order} order", measure(site, browser, order, "wordnet", corpus="text", order=order)
        )


def padding(folder):
    path = folder / "padding.jsonl"
    senses = [{"glosses": [f"Sens {n}."]} for n in range(10)]
    entries = (
        {"word": f"verbe{n}", "pos": "verb", "lang_code": "fr", "senses": senses}
        for n in range(PADDING_SENSES // len(senses))
    )
    path.write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    return path


def measure(site, browser, name, inventory, delay=0, corpus="sequoia", order="lemma"):
    site.command(
        "create_campaign", name, "--inventory", inventory, "--corpus", corpus, "--order", order
    )
    member = site.command("add_member", name, name, "--role", "annotator")

    def ask(path):
        return site.api(member["token"], "GET", f"campaigns/{name}/{path}/")

    page = browser.new_page(base_url=site.url, viewport={"width": 1280, "height": 800})
    accept_invitation(page, member["invitation"])
    page.add_init_script(_PROBE)
    session = page.context.new_cdp_session(page)
    add_delay(session, delay)
    page.goto(f"/campaigns/{name}/label/")
    expect(page.locator("#rest")).to_be_hidden()
    if inventory == "large":
        wait_for(lambda: ask("suggestions")["state"] in ("encoding", "ready"), seconds=600)
    model_before = ask("suggestions")["state"]
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    pressed = label_items(page)
    metrics = {m["name"]: m["value"] for m in session.send("Performance.getMetrics")["metrics"]}
    wait_for(lambda: page.locator("#outbox-status").text_content() == "All saved")
    assert ask("progress")["labelled"] == pressed
    model = f"{model_before} to {ask('suggestions')['state']}"
    cpu = 1000 * metrics["TaskDuration"] / pressed
    result = page.evaluate("samples"), page.evaluate(_SCRIPT_BYTES), model, cpu
    result += (cpu_to_frame(browser, page),)
    page.close()
    return result


def add_delay(session, milliseconds):
    session.send("Network.enable")
    session.send("Network.setCacheDisabled", {"cacheDisabled": True})
    unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    session.send("Network.emulateNetworkConditions", {**unlimited, "latency": milliseconds})


def label_items(page, count=ITEMS):
    """A key that ends a lemma leads to an entry, not to a sentence, and gives no sample."""
    chance = random.Random(0)
    pressed = 0
    while page.evaluate("samples.length") < count:
        expect(page.locator("#rest")).to_be_hidden()
        if page.locator("#entry").is_visible():
            page.keyboard.press("Enter")
        else:
            page.keyboard.press(chance.choice("12"))
            pressed += 1
        page.wait_for_timeout(chance.uniform(200, 300))
    return pressed


def cpu_to_frame(browser, page):
    """The median, on the page's thread, until the frame that holds the next item is committed."""
    timeline = ["devtools.timeline", "disabled-by-default-devtools.timeline"]
    browser.start_tracing(page=page, categories=timeline)
    label_items(page, ITEMS + TRACED_ITEMS)
    events = sorted(json.loads(browser.stop_tracing())["traceEvents"], key=lambda e: e["ts"])
    spent, key, shown = [], None, False
    for event in events:
        stamp = event["name"] == "TimeStamp" and event["args"]["data"].get("message")
        if stamp == "key":
            key, shown = event, False
        elif stamp == "shown":
            shown = True
        elif shown and event["name"] == "Commit" and event["tid"] == key["tid"]:
            spent.append((event["tts"] + event.get("tdur", 0) - key["tts"]) / 1000)
            shown = False
    return statistics.median(spent)


def report(title, result):
    samples, script_bytes, model, cpu, to_frame = result
    p95 = statistics.quantiles(samples, n=20)[-1]
    print(
        f"{title}: {len(samples)} items, median {statistics.median(samples):.1f} ms, "
        f"p95 {p95:.1f} ms, worst {max(samples):.1f} ms; "
        f"{cpu:.1f} ms of the page's CPU an item, {to_frame:.1f} from key to frame; "
        f"{script_bytes / 1000:.0f} KB of JavaScript, uncompressed; model: {model}",
        flush=True,
    )


if __name__ == "__main__":
    main()
