"""A held key makes changes faster than the server's answers come back."""

from playwright.sync_api import expect

from tests.browser.test_table_upload import settle

# Keeps the server's messages from the page until `release()`, as a slow network would.
LAGGING = """
window.held = null;
window.release = async () => {
  for (const late of held) await new Promise((next) => setTimeout(next, 0, late()));
  held = null;
};
const Real = WebSocket;
window.WebSocket = class extends Real {
  constructor(...args) {
    super(...args);
    this.addEventListener("message", (event) => {
      if (!held || !event.isTrusted) return;
      event.stopImmediatePropagation();
      held.push(() => this.dispatchEvent(new MessageEvent("message", { data: event.data })));
    });
  }
};"""
FOLLOWED_BY_QUIET = """async () => {
  const before = held.length;
  await new Promise((wake) => setTimeout(wake, 300));
  return before > 0 && held.length === before;
}"""

WATCH_VALUE = """(slider) => {
  window.jumps = [];
  new MutationObserver((changes) => jumps.push(...changes.map((change) => change.oldValue)))
    .observe(slider, { attributeFilter: ["aria-valuetext"], attributeOldValue: true });
}"""


def test_a_slider_goes_there_and_back_ahead_of_the_server(page, url):
    page.add_init_script(LAGGING)
    page.goto(f"{url}/intro?step=7")
    score = page.locator("[data-learner=naive] strong")
    expect(score).to_contain_text("F1")
    settle(page)
    slider = page.get_by_role("slider", name="Share of positives labelled")
    first = score.inner_text()

    page.evaluate("held = []")
    for key in ["ArrowRight"] * 2 + ["ArrowLeft"] * 2:
        slider.press(key)
        while not page.evaluate(FOLLOWED_BY_QUIET):
            pass
    slider.evaluate(WATCH_VALUE)
    page.evaluate("release()")
    settle(page)

    assert {*page.evaluate("jumps"), slider.get_attribute("aria-valuetext")} == {"40%"}
    assert not page.get_by_text("Cached ForwardMsg MISS").count()
    slider.press("End")
    expect(score).not_to_have_text(first)
