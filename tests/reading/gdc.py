"""A made-up cart of the GDC: its download of counts, its sample sheet, and its clinical download."""

import io
import tarfile
import uuid
from pathlib import Path

import numpy as np
import pandas as pd

GENES = 30
TALLIES = ["N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"]
COUNTS = ["unstranded", "stranded_first", "stranded_second"]


def tarred(path: Path, files: dict[str, str]) -> Path:
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text.encode())
            archive.addfile(entry, io.BytesIO(text.encode()))
    return path


def star_counts(counts: np.ndarray) -> str:
    lines = ["# gene-model: GENCODE v36", "\t".join(["gene_id", "gene_name", "gene_type", *COUNTS])]
    lines += [f"{tally}\t\t\t9\t9\t9" for tally in TALLIES]
    lines += [f"ENSG{j:011}.1\tG{j}\tprotein_coding\t{n}\t{n // 2}\t{n // 2}" for j, n in enumerate(counts)]
    return "\n".join(lines) + "\n"


def cart(folder: Path, patients: int = 12, normals: int = 4) -> tuple[Path, Path, Path]:
    """Patient k's tumour has 1000 + k reads of the first gene. Odd patients die on day 100 + k."""
    rng = np.random.default_rng(0)
    samples = [(k, "01A") for k in range(patients)] + [(k, "11A") for k in range(normals)]
    files = {"MANIFEST.txt": "id\tfilename\tmd5\tsize\tstate\n"}
    rows = []
    for k, code in samples:
        file_id, stem = (str(uuid.UUID(bytes=rng.bytes(16))) for _ in range(2))
        name = f"{stem}.rna_seq.augmented_star_gene_counts.tsv"
        counts = rng.poisson(2 ** (np.arange(GENES) % 12 + rng.normal(1, 0.3, GENES)))
        counts[0] = 1000 + k if code == "01A" else 5
        files[f"{file_id}/{name}"] = star_counts(counts)
        rows.append(
            {
                "File ID": file_id,
                "File Name": name,
                "Data Category": "Transcriptome Profiling",
                "Data Type": "Gene Expression Quantification",
                "Project ID": "TCGA-XX",
                "Case ID": f"TCGA-ZZ-{1000 + k}",
                "Sample ID": f"TCGA-ZZ-{1000 + k}-{code}",
                "Tissue Type": "Tumor" if code == "01A" else "Normal",
                "Tumor Descriptor": "Primary" if code == "01A" else "Not Applicable",
            }
        )
    sheet = folder / "gdc_sample_sheet.2025-01-01.tsv"
    pd.DataFrame(rows[::-1]).to_csv(sheet, sep="\t", index=False)
    return tarred(folder / "gdc_download.tar.gz", files), sheet, _clinical(folder, patients)


def _clinical(folder: Path, patients: int) -> Path:
    """Each patient has an earlier cancer too. The living were last seen on day 900 + k."""
    clinical = []
    visits = []
    for k in range(patients):
        case = {"cases.submitter_id": f"TCGA-ZZ-{1000 + k}"}
        for is_primary, stage in (("false", "Stage IV"), ("true", f"Stage {'I' * (1 + k % 3)}")):
            clinical.append(
                case
                | {
                    "cases.consent_type": ["Informed Consent", "Consent by Death"][k % 4 == 1],
                    "demographic.vital_status": "Dead" if k % 2 else "Alive",
                    "demographic.days_to_death": 100 + k if k % 2 else "'--",
                    "diagnoses.diagnosis_is_primary_disease": is_primary,
                    "diagnoses.ajcc_pathologic_stage": stage,
                    "diagnoses.days_to_last_follow_up": "'--",
                }
            )
        days = [30] if k % 2 else [900 + k, 30]
        visits += [case | {"follow_ups.days_to_follow_up": day} for day in days]
    tables = {"clinical.tsv": clinical, "exposure.tsv": [case], "follow_up.tsv": visits}
    files = {name: pd.DataFrame(rows).to_csv(sep="\t", index=False) for name, rows in tables.items()}
    return tarred(folder / "clinical.cart.2025-01-01.tar.gz", files)
