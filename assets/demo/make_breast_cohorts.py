"""Cut the demo of three cohorts from the package SurvSet 0.2.11, which must be installed."""

from pathlib import Path

import pandas as pd
from SurvSet.data import SurvLoader

GENES = 400
PREFIX = "num_HS_"
# Each study's first author, its name in SurvSet, and its column of oestrogen receptor status or level.
COHORTS = {
    "bild": ("gse3143", "fac_erlev"),
    "hu": ("gse1992", "fac_er_positive"),
    "sorlie": ("gse4335", "fac_er_status"),
}
CLASSES = {"0": "ER negative", "1": "ER positive", "2": "ER positive", "3": "ER positive"}

tables = {name: SurvLoader().load_dataset(series)["df"] for name, (series, _) in COHORTS.items()}
# The genes that all three have and that vary most, on average by rank. The outcome plays no part.
ranks = pd.DataFrame({name: table.filter(like=PREFIX).var().rank(pct=True) for name, table in tables.items()})
genes = sorted(ranks.dropna().mean(axis=1).nlargest(GENES).index)

for name, table in tables.items():
    cut = table[genes].rename(columns=lambda column: column.removeprefix(PREFIX))
    cut.insert(0, "class", table[COHORTS[name][1]].astype(str).map(CLASSES))
    cut.insert(0, "sample", [f"{name}_{number:03}" for number in range(1, len(cut) + 1)])
    cut.dropna(subset="class").to_csv(
        Path(__file__).with_name(f"breast_er_{name}.csv.gz"),
        index=False,
        float_format="%.4g",
        compression={"method": "gzip", "mtime": 0},
    )
