"""The Data page, when each sample has its own file."""


def test_many_files_take_one_line_and_any_can_be_removed(open_page):
    tab = open_page("data")
    box = tab.control("Your table of measurements", ["file_uploader"])
    for i in range(24):
        box.upload(f"S{i:02}.txt", "".join(f"G{j}\t{i * j + 1}\n" for j in range(6)).encode())
    assert "24 samples, 6 genes" in tab.run().text
    assert not [button for button in tab.app.button if button.label.startswith("Remove")]
    assert "23 samples, 6 genes" in tab.set("Measurements: 24 files", "S23.txt").click("Remove S23").text
