"""A zip of documents, with a folder for each class."""

import os
import zipfile
from pathlib import Path, PurePosixPath

import numpy as np

from fslib.dataset.dataset import Dataset
from fslib.dataset.limits import MAX_PARSED_BYTES, check_shape
from fslib.errors import InputError
from fslib.reading.containers.files import decoded, members_of, read_by_library
from fslib.reading.table import FREE_TEXT, Table, unique_names


def read_folders(path: Path) -> Table:
    """A document's class is its topmost folder that not all of them share. Nothing is unpacked to disk."""
    with read_by_library(path, "a zip of documents"), zipfile.ZipFile(path) as archive:
        members = members_of(archive)
        check_shape(path.name, len(members), 1)
        if sum(member.file_size for member in members) > MAX_PARSED_BYTES:
            raise InputError(
                f"{path.name} is too large: it unpacks to over {MAX_PARSED_BYTES // 10**6} MB, the limit for "
                "documents. Keep fewer of them."
            )
        texts = {member.filename: decoded(archive.read(member)) for member in members}
    if binary := [name for name, text in texts.items() if text is None]:
        raise InputError(
            f"In {path.name}, {binary[0]} is not plain text, HTML or an e-mail. Save each document as text."
        )
    places = [PurePosixPath(name.replace("\\", "/")).parts for name in texts]
    depth = len(os.path.commonprefix([parts[:-1] for parts in places]))  # noqa: RUF071  (of tuples)
    names = ["/".join(parts[depth:]) for parts in places]
    classes = [parts[depth] if len(parts) > depth + 1 else "" for parts in places]
    clinical = {"text": [text or "" for text in texts.values()]}
    if any(classes):
        clinical["class"] = classes
    return Table(
        Dataset(np.empty((len(names), 0)), (), unique_names(names, "document ")),
        clinical=clinical,
        reason_left_out={"text": FREE_TEXT},
        ids=names,
    )
