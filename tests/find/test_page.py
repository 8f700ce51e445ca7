def text(app):
    return " ".join(element.value for element in [*app.markdown, *app.caption])


def on_tab(app, title):
    app.session_state["find.tab"] = title
    return app.run()


def click(app, label, tab):
    next(button for button in app.button if button.label == label).click()
    return on_tab(app, tab)


def batch(app):
    return app.session_state["workspace"].file.state["find.batch"].lines


def test_the_flagged_rows_are_those_of_the_download(open_page):
    app = on_tab(open_page("find", rows="40"), "Flagged rows")
    assert "review the likeliest" in text(app) and "Only a random draw can tell" in text(app)
    rows = app.dataframe[0].value
    assert len(rows) == 40 and rows.pu_reasons.str.len().all()
    download = app.session_state["workspace"].answers["find"].downloads[-1]
    assert download.label == "Download the 40 flagged"
    assert "amount" in set(on_tab(app, "What it leans on").dataframe[0].value.Column)
    assert [line[:6] for line in download.make().decode().splitlines()[1:]] == list(rows.claim_id)


def test_a_draw_stays_on_show_is_taken_up_again_and_can_be_forgotten(open_page):
    draw, answers = "Check a random draw", "Your answers"
    app = on_tab(open_page("find"), draw)
    store, task, drawn = (
        app.session_state["find.store"],
        app.session_state["workspace"].task,
        batch(app),
    )
    store.merge(store.part(task, drawn))
    store.merge(store.part(task, drawn[:12].assign(answer=[1, 0] * 6, time=5)))
    assert "**6 found; about" in text(click(app, "Update the count", draw))
    assert batch(app).equals(drawn)
    assert len(batch(on_tab(app, answers))) == 12
    assert "6 found" not in text(click(app, "This table's answers", answers))
    assert not store.lines
    assert "6 found" in text(click(app, "Undo forgetting", answers))
    assert list(batch(on_tab(app, draw)).row) == list(drawn.row[12:])


def test_a_class_sees_the_count_fail_and_recover(open_page):
    query = {"table": "breast-cancer", "obvious_first": "1", "reveal": "1"}
    app = on_tab(open_page("find", hide="0.75", **query), draw := "Check a random draw")
    # Three quarters of the 212 malignant tumours.
    assert "**159**" in app.info[0].value and "outside the range" in app.info[0].value
    click(app, "Answer them from the truth", draw)
    assert "inside the range" in app.info[0].value
    assert not app.session_state["find.store"].lines
