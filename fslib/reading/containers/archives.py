"""The files inside a zip or a tar. They are gone through in order, since a .tar.gz allows nothing else."""

import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO

from fslib.dataset.limits import MAX_ARCHIVE_BYTES, check_shape, check_size
from fslib.errors import InputError
from fslib.reading.containers.files import ADDED_BY_SYSTEMS, first_bytes, members_of, read_by_library

_PAPERWORK = (
    r"(?i)(.*/)?(readme|licen[cs]e|.*checksum|(md5|sha\d+)(sums?)?|manifest)([._-][^/]*)?|.*\.(md5|parcel)"
)
GLANCE_BYTES = 4000
_TAR_MARK = slice(257, 262)


def is_archive(path: Path) -> bool:
    return _is_zip(path) or first_bytes(path, _TAR_MARK.stop)[_TAR_MARK] == b"ustar"


def beginnings(path: Path) -> Iterator[tuple[str, bytes]]:
    """The name and first bytes of each file, without the READMEs and checksums of a delivery."""
    for name, _, member in _members(path):
        with read_by_library(path, "an archive"):
            beginning = member.read(GLANCE_BYTES)
        yield name, beginning


def unpacked(path: Path, names: Collection[str]) -> Iterator[Path]:
    """Each of these files in turn, in a private folder. It lasts until the next is asked for."""
    wanted = set(names)
    if len(wanted) < len(names):
        raise InputError(f"{path.name} holds two files of one name. Pack the files again.")
    for name, size, member in _members(path):
        if name not in wanted:
            continue
        check_size(path.name, size)
        plain = re.sub(r"[^\w .()+-]", "_", name.rpartition("/")[2]).strip(". ")
        with tempfile.TemporaryDirectory(prefix="fslib-") as folder:
            place = Path(folder, plain[-100:] or "file")
            with read_by_library(path, "an archive"), place.open("wb") as copy:
                shutil.copyfileobj(member, copy)
            yield place


def _members(path: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    total = 0
    members = _zip_members(path) if _is_zip(path) else _tar_members(path)
    for count, (name, size, member) in enumerate(members, 1):
        total += size
        check_size(path.name, total, MAX_ARCHIVE_BYTES)
        check_shape(path.name, count, 1)
        if not re.fullmatch(_PAPERWORK, name):
            yield name.replace("\\", "/").removeprefix("./"), size, member


def _zip_members(path: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    with read_by_library(path, "a zip"), zipfile.ZipFile(path) as archive:
        for entry in members_of(archive):
            with archive.open(entry) as member:
                yield entry.filename, entry.file_size, member


def _tar_members(path: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    with read_by_library(path, "a tar archive"), tarfile.open(path) as archive:
        for entry in archive:
            if entry.isfile() and not ADDED_BY_SYSTEMS.search(entry.name):
                member = archive.extractfile(entry)
                assert member is not None
                yield entry.name, entry.size, member
        # The library takes a download that stops between two files for a whole one.
        if not archive.fileobj.read(tarfile.BLOCKSIZE):
            raise EOFError("its end is missing")


def _is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PK\3\4"
