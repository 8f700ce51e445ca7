from playwright.sync_api import expect


def test_a_failure_and_a_cell_open_and_one_plotly_draws_every_page(page, url):
    scripts = []
    page.on("request", lambda request: scripts.append(request.url))
    page.goto(f"{url}/convergence?failure=balanced")
    expect(page.get_by_role("figure", name="Equal classes")).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("runs the wrong way")).to_be_in_viewport()
    page.get_by_role("button", name="When is the margin enough?").click()
    page.get_by_role("button", name="at τ = 0.7, unlabelled points 200").click()
    page.wait_for_url(lambda address: "tau=0.7&" in address and "size=200&" in address)

    page.get_by_role("link", name="The papers").first.click()
    chart = page.locator(".chart.js-plotly-plot").first
    expect(chart).to_be_visible()
    wide = chart.bounding_box()["width"]
    page.set_viewport_size({"width": 1000, "height": 720})
    page.wait_for_function(
        "chart => chart.querySelector('svg').clientWidth === chart.clientWidth",
        arg=chart.element_handle(),
    )
    assert chart.bounding_box()["width"] < wide
    assert sum("plotly.min" in name or "PlotlyChart" in name for name in scripts) == 1
