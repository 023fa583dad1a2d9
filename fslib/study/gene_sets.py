"""A study's own gene sets, and lists of genes that are read once and not kept."""

import tempfile
from pathlib import Path

from fslib.dataset.dataset import Dataset
from fslib.reading.features.gene_lists import features_in_file, read_gene_sets
from fslib.study.study import Study


def add_gene_sets(study: Study, name: str, content: bytes) -> None:
    """Add a file of gene sets, but only if the file can be read."""
    upload = study.upload(name, content)
    read_gene_sets([study.path(upload)])
    study.update(gene_sets=tuple(dict.fromkeys([*study.record.gene_sets, upload])))


def features_in_upload(name: str, content: bytes, data: Dataset) -> tuple[str, ...]:
    """The file may be another cohort's measurements, so it does not stay with the study."""
    with tempfile.TemporaryDirectory() as folder:
        passing = Study(Path(folder))
        return features_in_file(passing.path(passing.upload(name, content)), data)
