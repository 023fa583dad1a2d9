import numpy as np
import pandas as pd


def test_replicates_that_the_user_parts_are_warned_of_and_grouped_by_one_click(
    cohort, new_study, finish, open_page
):
    table = pd.concat([cohort(n=16)] * 3, ignore_index=True).assign(sample=[f"S{i}" for i in range(48)])
    table.iloc[:, 1:-1] += np.random.default_rng(0).normal(0, 0.2, (48, 30))
    study = new_study(table, group="none")
    finish(study)
    assert "from 16 patients" in open_page("results", study).said("warning")

    tab = open_page("data", study).click("samples together")
    assert study.reading.group is None
    assert "48 from 16 patients" in tab.text
