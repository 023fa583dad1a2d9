import numpy as np
import pandas as pd


def test_replicates_are_warned_of_beside_the_verdict_and_grouped_by_one_click(
    cohort, new_study, finish, open_page
):
    table = pd.concat([cohort(n=16)] * 3, ignore_index=True).assign(sample=[f"S{i}" for i in range(48)])
    table.iloc[:, 1:-1] += np.random.default_rng(0).normal(0, 0.2, (48, 30))
    study = new_study(table)
    finish(study)
    assert "16 near-identical sets" in open_page("results", study).said("warning")

    tab = open_page("data", study).click("Keep each set of samples together")
    assert study.reading.patient_rule == "near-identical"
    assert "48 samples from 16 patients" in tab.text
    assert "near-identical sets" not in tab.text
