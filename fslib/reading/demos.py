"""The example datasets that ship with the app."""

from dataclasses import dataclass
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_IN_WHEEL = _PACKAGE / "_app" / "assets"
ASSETS = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent / "assets"


@dataclass(frozen=True)
class Demo:
    key: str
    title: str
    description: str
    credit: str
    file: str
    annotation_file: str | None = None
    target: str = "class"
    positive: str | None = None
    exclude: tuple[str, ...] = ()
    ordered: bool = False
    time: str | None = None
    other_cohort_files: tuple[str, ...] = ()

    @property
    def path(self) -> Path:
        return ASSETS / "demo" / self.file

    @property
    def other_cohorts(self) -> list[Path]:
        return [ASSETS / "demo" / name for name in self.other_cohort_files]

    @property
    def annotation(self) -> Path | None:
        return ASSETS / "demo" / self.annotation_file if self.annotation_file else None


DEMOS = {
    demo.key: demo
    for demo in (
        Demo(
            "golub",
            "Two kinds of leukaemia",
            "38 patients and 3,051 genes: acute myeloid (AML) or acute lymphoblastic (ALL) leukaemia.",
            "Golub et al. 1999, as prepared by Dudoit et al. 2002; from the R package multtest (LGPL).",
            "golub.csv.gz",
            annotation_file="golub_genes.csv",
            positive="AML",
        ),
        Demo(
            "tissue",
            "Seven human tissues",
            "189 samples and 500 genes: which tissue a sample came from.",
            "Irizarry and Gill; from the R package dslabs (Artistic-2.0).",
            "tissue_gene_expression.csv.gz",
        ),
        Demo(
            "ad_data",
            "Early Alzheimer's disease",
            "333 people and 130 features, mostly spinal fluid proteins: impaired or control.",
            "Craig-Schapiro et al. 2011; from the R package modeldata (MIT).",
            "ad_data.csv.gz",
            positive="Impaired",
        ),
        Demo(
            "tau",
            "Tau in spinal fluid",
            "333 people and 128 features, mostly spinal fluid proteins: the level of tau, a number.",
            "Craig-Schapiro et al. 2011; from the R package modeldata (MIT).",
            "ad_data.csv.gz",
            target="tau",
            exclude=("p_tau", "class"),
        ),
        Demo(
            "breast_survival",
            "Survival in breast cancer",
            "115 patients and 500 genes: the time to death, with 38 deaths during follow-up.",
            "Sørlie et al. 2003; from the Python package SurvSet (GPL-3.0).",
            "breast_survival_sorlie.csv.gz",
            target="event",
            time="time",
        ),
        Demo(
            "breast_cohorts",
            "Three breast cancer cohorts",
            "393 tumours from three studies, and 400 genes: oestrogen receptor positive or negative.",
            "Bild et al. 2006, Hu et al. 2006 and Sørlie et al. 2003; from the package SurvSet (GPL-3.0).",
            "breast_er_bild.csv.gz",
            positive="ER positive",
            other_cohort_files=("breast_er_hu.csv.gz", "breast_er_sorlie.csv.gz"),
        ),
        Demo(
            "sensors",
            "Engine sensors (synthetic)",
            "A synthetic drive of 1,500 readings in time order and 12 channels: the engine's fuel rate.",
            "Simulated for fslib; no real vehicle was measured (MIT).",
            "sensors.csv.gz",
            target="fuel_rate",
            ordered=True,
        ),
    )
}
