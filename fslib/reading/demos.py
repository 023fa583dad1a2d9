"""The example datasets that ship with the app."""

from dataclasses import dataclass
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_IN_WHEEL = _PACKAGE / "_app" / "assets"
ASSETS = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent / "assets"
_FOLDER = ASSETS / "demo"


@dataclass(frozen=True)
class Demo:
    key: str
    title: str
    description: str
    credit: str
    path: Path
    annotation: Path | None = None
    target: str = "class"
    positive: str | None = None
    exclude: tuple[str, ...] = ()
    ordered: bool = False
    time: str | None = None
    other_cohorts: tuple[Path, ...] = ()


DEMOS = {
    demo.key: demo
    for demo in (
        Demo(
            "golub",
            "Two kinds of leukaemia",
            "38 patients and 3,051 genes: acute myeloid (AML) or acute lymphoblastic (ALL) leukaemia.",
            "Golub et al. 1999, as prepared by Dudoit et al. 2002; from the R package multtest (LGPL).",
            _FOLDER / "golub.csv.gz",
            annotation=_FOLDER / "golub_genes.csv",
            positive="AML",
        ),
        Demo(
            "tissue",
            "Seven human tissues",
            "189 samples and 500 genes: which tissue a sample came from.",
            "Irizarry and Gill; from the R package dslabs (Artistic-2.0).",
            _FOLDER / "tissue_gene_expression.csv.gz",
        ),
        Demo(
            "ad_data",
            "Early Alzheimer's disease",
            "333 people and 130 features, mostly spinal fluid proteins: impaired or control.",
            "Craig-Schapiro et al. 2011; from the R package modeldata (MIT).",
            _FOLDER / "ad_data.csv.gz",
            positive="Impaired",
        ),
        Demo(
            "tau",
            "Tau in spinal fluid",
            "333 people and 128 features, mostly spinal fluid proteins: the level of tau, a number.",
            "Craig-Schapiro et al. 2011; from the R package modeldata (MIT).",
            _FOLDER / "ad_data.csv.gz",
            target="tau",
            exclude=("p_tau", "class"),
        ),
        Demo(
            "breast_survival",
            "Survival in breast cancer",
            "115 patients and 500 genes: the time to death, with 38 deaths during follow-up.",
            "Sørlie et al. 2003; from the Python package SurvSet (GPL-3.0).",
            _FOLDER / "breast_survival_sorlie.csv.gz",
            target="event",
            time="time",
        ),
        Demo(
            "breast_cohorts",
            "Three breast cancer cohorts",
            "393 tumours from three studies, and 400 genes: oestrogen receptor positive or negative.",
            "Bild et al. 2006, Hu et al. 2006 and Sørlie et al. 2003; from the package SurvSet (GPL-3.0).",
            _FOLDER / "breast_er_bild.csv.gz",
            positive="ER positive",
            other_cohorts=(_FOLDER / "breast_er_hu.csv.gz", _FOLDER / "breast_er_sorlie.csv.gz"),
        ),
        Demo(
            "sensors",
            "Engine sensors (synthetic)",
            "A synthetic drive of 1,500 readings in time order and 12 channels: the engine's fuel rate.",
            "Simulated for fslib; no real vehicle was measured (MIT).",
            _FOLDER / "sensors.csv.gz",
            target="fuel_rate",
            ordered=True,
        ),
    )
}
