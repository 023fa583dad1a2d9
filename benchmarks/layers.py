"""Several layers: real studies, a small strong layer beside a large one of noise, false gains, and the time.

    python benchmarks/layers.py --parts real,crowding,noise,time,order --draws 40

`crowding` tests each final panel on 2,000 new samples. `noise` runs the whole validation, and counts how
often a second layer is said to help. `order` gives the coverage of the concordance over ordered pairs.
"""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import parser, print_table
from sklearn.metrics import roc_auc_score

import fslib
from fslib import Dataset
from fslib.dataset.layers import Layer, qualified
from fslib.evaluation.analysis import analyse
from fslib.evaluation.layers import compare_layers, in_one_layer, layer_tasks
from fslib.evaluation.scoring.performance import performance, tested_on
from fslib.evaluation.validation import outer_folds, validate_fold
from fslib.execution.cores import steady_numerics
from fslib.execution.tasks import run_tasks
from fslib.outcomes.intervals import EXTERNAL, NESTED
from fslib.progress import SILENT
from fslib.selection.fit import fit
from fslib.selection.recipe import make_recipe

FIRST_SEED = 1000  # the rule for layers was chosen on other seeds and sizes
FRESH = 2000
OUTCOMES = ("classification", "regression", "survival")


def study(
    rng: np.random.Generator, samples: int, layers: dict[str, tuple[int, int, float]], task: str
) -> Dataset:
    """Each layer has its number of features, how many of them follow the outcome, and by how many SD."""
    case = np.arange(samples) % 2
    blocks = []
    for size, planted, effect in layers.values():
        blocks.append(rng.standard_normal((samples, size)))
        blocks[-1][:, :planted] += effect * case[:, None]
    y = case if task == "classification" else case + rng.normal(0, 0.4, samples)
    if task == "survival":
        times = rng.exponential(np.exp(-1.5 * case))
        ends = rng.exponential(2, samples)
        y = np.rec.fromarrays([times < ends, np.minimum(times, ends)], names="event,time")
    features = tuple(qualified(name, f"f{j:05}") for name, (size, *_) in layers.items() for j in range(size))
    data = Dataset.from_arrays(np.hstack(blocks), y, task=task)
    return replace(data, features=features, layers=tuple(map(Layer, layers)))


def real(shared: Path) -> None:
    breast = shared / "data" / "layers" / "breast"
    labour = shared / "data" / "layers" / "labour"
    studies = {
        "breast": fslib.read_dataset(
            [breast / f"train_{name}.csv.gz" for name in ("mrna", "mirna", "protein")],
            labels=breast / "train_labels.csv",
        ),
        "labour": fslib.read_dataset(
            [labour / "Proteomics.csv.gz", labour / "CyTOF.csv.gz"], "DOS", labour / "DOS.csv"
        ),
    }
    rows = []
    for name, data in studies.items():
        found = analyse(make_recipe(data, shuffles=0), data.in_order()).layers
        alone = ", ".join(f"{layer} {one.value:.3f}" for layer, one in found.alone.items())
        gain = f"{found.gain.value:.3f} ({found.gain.low:.2f} to {found.gain.high:.2f})"
        rows.append([name, alone, f"{found.together.value:.3f}", gain])
    print_table(["Study", "Each alone", "Together", "Gain"], rows)


def crowding(draws: int) -> None:
    rows = []
    for planted, effect in [(3, 1.3), (8, 0.8), (20, 0.5)]:
        layers = {"a": (100, planted, effect), "b": (20_000, 0, 0.0)}
        new = study(np.random.default_rng(0), FRESH, layers, "classification")
        scores = []
        for seed in range(FIRST_SEED, FIRST_SEED + draws):
            data = study(np.random.default_rng(seed), 100, layers, "classification")
            recipe = make_recipe(data)
            stacked = replace(data, layers=())
            panels = [fit(in_one_layer(recipe, data, "a"), data).panel, fit(recipe, data).panel]
            chances = [panel.predict(new) for panel in panels]
            chances.append(fit(make_recipe(stacked), stacked).panel.predict(replace(new, layers=())))
            scores.append([roc_auc_score(new.y, own[:, 1]) for own in chances])
        rows.append([f"{planted} markers of {effect} SD", *(f"{one:.3f}" for one in np.mean(scores, axis=0))])
    print_table(["The layer of 100", "Alone", "With the noise", "As one table"], rows)


def noise(draws: int) -> None:
    rows = []
    settings = {"noise": (1000, 0, 0.0), "4 markers of 1.2 SD": (1000, 4, 1.2)}
    for second, layer in settings.items():
        for task in OUTCOMES:
            gains = []
            for seed in range(FIRST_SEED, FIRST_SEED + draws):
                data = study(np.random.default_rng(seed), 100, {"a": (100, 4, 0.9), "b": layer}, task)
                recipe = make_recipe(data, repeats=1)
                together = [validate_fold(recipe, data, outer, SILENT) for outer in outer_folds(recipe, data)]
                run_tasks(layer_tasks(recipe, data), store := {}, 1, SILENT)
                gains.append(compare_layers(recipe, data, together, store).gain)
            helped = sum(gain.low > 0 for gain in gains)
            mean, width = np.mean([[gain.value, gain.high - gain.low] for gain in gains], axis=0)
            rows.append([second, task, f"{helped} of {draws}", f"{mean:.3f}", f"{width:.2f}"])
    print_table(["Second layer", "Outcome", "Said to help", "Mean gain", "Interval's width"], rows)


def cost() -> None:
    rows = []
    for sizes in [(200, 200, 140), (15_000, 4_500, 500)]:
        layers = {name: (size, 5, 1.0) for name, size in zip("abc", sizes, strict=True)}
        data = study(np.random.default_rng(0), 150, layers, "classification")
        seconds = []
        for one in (replace(data, layers=()), replace(data, layers=()), data):  # The first only warms up.
            start = time.process_time()
            analyse(make_recipe(one), one)
            seconds.append(time.process_time() - start)
        rows.append(
            [
                f"150 × {sum(sizes):,}",
                *(f"{one:.1f}" for one in seconds[1:]),
                f"{seconds[2] / seconds[1]:.2f}",
            ]
        )
    print_table(["Table", "As one, s", "As three layers, s", "Ratio"], rows)


def graded(rng: np.random.Generator, samples: int, grades: int, effect: float) -> Dataset:
    grade = np.arange(samples) % grades
    X = rng.standard_normal((samples, 100))
    X[:, :4] += effect * grade[:, None]
    data = Dataset.from_arrays(X, grade)
    return replace(data, class_order=data.classes)


def order(draws: int) -> None:
    rows = []
    for samples, grades, effect in [(60, 3, 0.0), (60, 3, 0.7), (120, 4, 0.4), (200, 5, 0.6)]:
        found = []
        for seed in range(FIRST_SEED, FIRST_SEED + draws):
            rng = np.random.default_rng(seed)
            data, new = (graded(rng, count, grades, effect) for count in (samples, FRESH))
            recipe = make_recipe(data, repeats=1)
            folds = [validate_fold(recipe, data, outer, SILENT) for outer in outer_folds(recipe, data)]
            final = tested_on(fit(recipe, data).panel, new, np.arange(FRESH), new.classes, "")
            truth = performance(new, new.classes, [final], EXTERNAL).metrics["ordinal_concordance"].value
            one = performance(data, data.classes, folds, NESTED).metrics["ordinal_concordance"]
            found.append([truth, one.low <= truth <= one.high, one.high - one.low, one.low > 0.5])
        truth, covered, width, clear = np.mean(found, axis=0)
        rows.append(
            [f"{samples}, {grades}", f"{truth:.2f}", f"{covered:.0%}", f"{width:.2f}", f"{clear:.0%}"]
        )
    print_table(["Samples, classes", "Truth", "Covered", "Width", "Clear of chance"], rows)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--parts", default="real,crowding,noise,time,order")
    options.add_argument("--draws", type=int, default=40)
    chosen = options.parse_args()
    parts = {
        "real": lambda: real(chosen.shared),
        "crowding": lambda: crowding(chosen.draws),
        "noise": lambda: noise(chosen.draws),
        "time": cost,
        "order": lambda: order(chosen.draws),
    }
    with steady_numerics():
        for name in chosen.parts.split(","):
            parts[name]()


if __name__ == "__main__":
    main()
