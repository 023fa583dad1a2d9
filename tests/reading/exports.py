"""Made-up exports in the shapes that instruments and people give them, each with its right reading.

Every function takes a Truth and returns the rows of a file that holds it.
"""

from dataclasses import dataclass

import numpy as np

LETTERS = list("BCDFGHKLMNPRSTVZ")


@dataclass(frozen=True)
class Truth:
    samples: list[str]
    features: list[str]
    values: np.ndarray  # samples by features
    rng: np.random.Generator

    @classmethod
    def draw(cls, seed, samples=12, features=40, naming="numbered"):
        rng = np.random.default_rng(seed)

        def word(length):
            return "".join(rng.choice(LETTERS, length))

        names = {
            "numbered": [f"S{i + 1:02}" for i in range(samples)],
            "grouped": [f"{('WT', 'KO')[i % 2]}_{i // 2 + 1}" for i in range(samples)],
            "irregular": [f"{word(2 + i % 3)}{i * 37}{word(i % 2)}" for i in range(samples)],
        }
        levels = rng.normal(8, 1.5, features)
        values = np.exp(levels + rng.normal(0, 0.4, (samples, features))).round(2)
        return cls(names[naming], [f"{word(4)}{j}" for j in range(features)], values, rng)

    def column(self, kind):
        """A number about each feature."""
        count = len(self.features)
        return {
            "whole": self.rng.integers(1, 40, count),
            "length": self.rng.integers(300, 9000, count),
            "share": self.rng.random(count).round(4),
            "mass": self.rng.uniform(80, 1200, count).round(4),
            "signed": self.rng.normal(0, 2, count).round(3),
            "empty": [""] * count,
            "constant": [1] * count,
        }[kind]


def across(truth, corner="Name", before=None, after=None):
    """Samples in columns, between other columns."""
    columns = {corner: truth.features, **(before or {})}
    columns |= dict(zip(truth.samples, truth.values, strict=True)) | (after or {})
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def down(truth, corner="Sample", before=None, after=None):
    """Samples in rows."""
    columns = {corner: truth.samples, **(before or {})}
    columns |= dict(zip(truth.features, truth.values.T, strict=True)) | (after or {})
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def turned(rows):
    return list(map(list, zip(*rows, strict=True)))


def with_second_quantity(truth, first, second, other):
    columns = {"Name": truth.features}
    for name, values, others in zip(truth.samples, truth.values, other, strict=True):
        columns |= {first.format(name): values, second.format(name): others}
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def long(truth, headings, extra=0, replicates=1, share=1.0):
    rows = [[*headings, *(f"x{k}" for k in range(extra))]]
    for (i, j), value in np.ndenumerate(truth.values):
        if truth.rng.random() < share:
            rows += [
                [truth.samples[i], truth.features[j], value, *truth.rng.random(extra).round(3)]
            ] * replicates
    return rows


def two_header_rows(truth, merged):
    top = ["", *(cell for name in truth.samples for cell in (name, "" if merged else name))]
    second = ["Compound", *["Fläche", "Zeit"] * len(truth.samples)]
    body = [
        [name, *(cell for value in values for cell in (value, round(j / 3 + 1.01, 2)))]
        for j, (name, values) in enumerate(zip(truth.features, truth.values.T, strict=True))
    ]
    return [top, second, *body]


def stepped(truth):
    above = {"Class": ["A", "B"], "Injection order": range(1, 999), "Batch": [1, 1, 2]}
    count = len(truth.samples)
    top = [["", "", label, *np.resize(list(cells), count)] for label, cells in above.items()]
    return top + across(truth, before={"Rt": truth.column("mass"), "Mz": truth.column("mass")})


def sections(truth):
    second = Truth(truth.samples, truth.features, truth.rng.integers(50, 90, truth.values.shape), truth.rng)
    padding = [""] * len(truth.features)
    return [["Median", *padding], *down(truth), ["", *padding], ["Count", *padding], *down(second)]


def with_unit(truth):
    rows = down(truth)
    for row in rows[1:]:
        row[3] = f"{row[3]} ng/ml"
    return rows


def mostly_absent(rows, sample_in_column):
    for k, row in enumerate(rows[1:]):
        if k % 4:
            row[2 + sample_in_column] = "Not Found"
    return rows


def quantity_in_rows(truth):
    rows = [["Sample", "Statistic", *truth.features]]
    for name, values in zip(truth.samples, truth.values, strict=True):
        rows += [[name, "Mean", *values], [name, "%CV", *truth.rng.uniform(1, 20, len(values)).round(1)]]
    return rows


def noise(truth):
    return truth.rng.random(truth.values.shape).round(4)


def each(truth, cells):
    return np.resize(cells, len(truth.samples))


MISLEADING = {
    "a length": lambda t: across(t, before={"Longueur": t.column("length")}),
    "a count of peptides": lambda t: across(t, before={"Anzahl": t.column("whole")}),
    "a score at the end": lambda t: across(t, after={"Güte": t.column("share")}),
    "a mass": lambda t: across(t, before={"Neutral (Da)": t.column("mass")}),
    "a contrast": lambda t: across(t, after={"KO vs WT": t.column("signed")}),
    "an empty column": lambda t: across(t, after={"Isotope": t.column("empty")}),
    "a constant column": lambda t: across(t, before={"z": t.column("constant")}),
    "a numbered statistic": lambda t: across(t, after={"PC1": t.column("signed"), "PC2": t.column("signed")}),
    "a mean in another language": lambda t: across(t, after={"Mittelwert": t.values.mean(axis=0).round(2)}),
    "means of groups": lambda t: across(t, after={"Avg WT": t.values[::2].mean(axis=0).round(2)}),
    "unnamed means of groups": lambda t: across(
        t, after={"WT": t.values[::2].mean(axis=0).round(2), "KO": t.values[1::2].mean(axis=0).round(2)}
    ),
    "p-values by suffix": lambda t: with_second_quantity(t, "{}", "{}.p", noise(t)),
    "two scales by prefix": lambda t: with_second_quantity(t, "roh {}", "skaliert {}", t.values * 1.1),
    "two scales by suffix": lambda t: with_second_quantity(t, "{}_TPM", "{}_FPKM", t.values * 0.8),
    "two scales run together": lambda t: with_second_quantity(t, "{}Area", "{}Height", t.values / 3),
    "one name twice": lambda t: with_second_quantity(t, "{}", "{} ", noise(t)),
    "calls beside signals": lambda t: with_second_quantity(t, "{}", "{} call", (noise(t) > 0.3).astype(int)),
    "merged names over quantities": lambda t: two_header_rows(t, merged=True),
    "repeated names over quantities": lambda t: two_header_rows(t, merged=False),
    "merged features over quantities": lambda t: turned(two_header_rows(t, merged=True)),
    "a stepped header": stepped,
    "sections": sections,
    "long": lambda t: long(t, ["Sample", "Assay", "Value"]),
    "long, in another language": lambda t: long(t, ["Probe", "Parameter", "Wert"], extra=5),
    "long, in triplicate": lambda t: long(t, ["Name", "Detector", "Cq"], replicates=3),
    "long, with gaps": lambda t: long(t, ["R.FileName", "PG.ProteinGroups", "PG.Quantity"], 8, share=0.4),
    "long, with gaps and no known word": lambda t: long(t, ["a", "b", "c"], share=0.5),
    "limits at the foot": lambda t: [*down(t), ["Nachweisgrenze", *(t.values.min(axis=0) / 50).round(3)]],
    "statistics at the foot": lambda t: [*down(t), ["Std. Dev.", *t.values.std(axis=0).round(2)]],
    "limits under the header": lambda t: [down(t)[0], ["LLOQ", *t.column("share")], *down(t)[1:]],
    "words at the foot": lambda t: [*down(t), ["Kit status", *["valid"] * len(t.features)]],
    "units in a column": with_unit,
    "a feature that is mostly absent": lambda t: mostly_absent(down(t), False),
    "a sample that is mostly absent": lambda t: mostly_absent(across(t, "Gene"), True),
    "wells and dilutions": lambda t: down(
        t, before={"Well": each(t, ["A1", "B1"]), "Dilution": each(t, [1, 2])}
    ),
    "an instrument's records": lambda t: down(
        t, before={"Gerät": each(t, ["QX"]), "Methode": each(t, ["m1"]), "Typ": each(t, ["Unk"])}
    ),
    "settings before the measurements": lambda t: down(
        t, before={"Type": each(t, ["Unknown"]), "Level": each(t, [""])}
    ),
    "weights above the measurements": lambda t: [
        across(t)[0],
        ["Tissue weight (mg)", *t.rng.uniform(9, 30, len(t.samples)).round(1)],
        *across(t)[1:],
    ],
    "quantities in rows": quantity_in_rows,
    "quality beside each feature": lambda t: [
        ["Sample", *(cell for name in t.features for cell in (name, f"{name} %CV"))],
        *([name, *np.c_[v, v / 500].round(2).ravel()] for name, v in zip(t.samples, t.values, strict=True)),
    ],
    "features with a class": lambda t: across(
        t, "Lipid", {"Class": np.resize(["PC", "TG"], len(t.features))}
    ),
    "features with a group": lambda t: across(t, "ID", {"Group": np.resize(["a", "b"], len(t.features))}),
    "names in the second column": lambda t: [
        [k or "No.", *row] for k, row in enumerate(across(t, "Substanz"))
    ],
    "lane attributes above the counts": lambda t: [
        across(t)[0],
        ["Date", *each(t, ["2020-01-02"])],
        ["Lane", *each(t, [1, 2, 3])],
        ["Stage position", *each(t, [1, 2])],
        ["Cartridge", *each(t, ["c1", "c2"])],
        *across(t)[1:],
    ],
    "names under the heading of an outcome": lambda t: [
        [cell, *row] for cell, row in zip(["label", *each(t, [0.03])], down(t, "Group"), strict=True)
    ],
    "names under numbers": lambda t: [["gene", *range(1, len(t.samples) + 1)], *across(t, "Sample name")],
    "the same names over two blocks": lambda t: [
        [*row, *(more if k else row[1:])]
        for k, (row, more) in enumerate(zip(across(t), [[], *t.values.T[::-1]], strict=True))
    ],
    "another table below": lambda t: [
        *across(t, "Gene"),
        ["Control", *(f"lane {i}" for i in range(len(t.samples)))],
        *[[f"POS {k}", *t.values[:, k]] for k in range(4)],
    ],
    "a sum at the foot": lambda t: [*across(t, "Gene"), ["Gesamt", *t.values.sum(axis=1).round(2)]],
    "one sample's quantities": lambda t: [
        ["Name", "Length", "TPM", "NumReads"],
        *zip(t.features, t.column("length"), t.values[0], t.values[1].round(), strict=True),
    ],
}

CLEAN = {
    "samples in columns": across,
    "genes in rows": lambda t: across(t, "gene"),
    "samples in rows": down,
    "a class": lambda t: down(t, after={"class": each(t, ["a", "b"])}),
    "clinical columns": lambda t: down(
        t,
        before={"age": each(t, [51, 67, 43, 58]), "sex": each(t, ["F", "M"]), "batch": each(t, [1, 1, 2])},
        after={"stage": each(t, ["I", "II", "III"]), "site": each(t, ["Oslo"]), "event": each(t, [0, 1])},
    ),
    "patients and visits": lambda t: down(
        t, before={"patient": [f"P{i // 3}" for i in range(len(t.samples))], "visit": each(t, list("abc"))}
    ),
    "a row of classes": lambda t: turned(down(t, before={"Label": each(t, ["a", "b"])})),
    "symbols and lengths": lambda t: across(
        t, "gene_id", {"symbol": t.features, "Length": t.column("length")}
    ),
    "counts": lambda t: across(Truth(t.samples, t.features, t.rng.poisson(t.values / 500), t.rng), "gene"),
    "z-scores": lambda t: across(Truth(t.samples, t.features, noise(t) - 0.5, t.rng), "gene"),
    "a failed assay": lambda t: across(
        Truth(t.samples, t.features, t.values * (np.arange(len(t.samples)) != 4)[:, None], t.rng), "gene"
    ),
    "unequal depths": lambda t: across(
        Truth(t.samples, t.features, (t.values * each(t, [0.3, 1, 4])[:, None]).round(), t.rng), "gene"
    ),
}
