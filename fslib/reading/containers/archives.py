"""The files inside a zip."""

import re
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from fslib.dataset.limits import check_size
from fslib.errors import InputError
from fslib.reading.containers.files import members_of, read_by_library

_PAPERWORK = r"(?i)(.*/)?(readme|licen[cs]e|.*checksum|(md5|sha\d+)(sums?)?|manifest)([._-][^/]*)?|.*\.md5"
_GLANCE_BYTES = 4000


def contents(path: Path) -> list[str]:
    """The names of a zip's files, without the READMEs and checksums of a delivery. No zip has none."""
    if not is_zip(path):
        return []
    with read_by_library(path, "a zip"), zipfile.ZipFile(path) as archive:
        names = [member.filename for member in members_of(archive)]
    return [name for name in names if not re.fullmatch(_PAPERWORK, name)]


def is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"PK\3\4"


def beginnings(path: Path, names: Sequence[str]) -> list[bytes]:
    """The first bytes of these files."""
    found = []
    with read_by_library(path, "a zip"), zipfile.ZipFile(path) as archive:
        for name in names:
            with archive.open(name) as member:
                found.append(member.read(_GLANCE_BYTES))
    return found


@contextmanager
def unpacked(path: Path, names: Sequence[str]) -> Iterator[list[Path]]:
    """These files in a private folder, which is removed afterwards. The zip's own paths are not followed."""
    with tempfile.TemporaryDirectory(prefix="fslib-") as folder:
        places = []
        with read_by_library(path, "a zip"), zipfile.ZipFile(path) as archive:
            check_size(path.name, sum(archive.getinfo(name).file_size for name in names))
            if len(set(names)) < len(names):
                raise InputError(f"{path.name} holds two files of one name. Zip the files again.")
            for number, name in enumerate(names):
                plain = re.sub(r"[^\w .()+-]", "_", re.split(r"[/\\]", name)[-1]).strip(". ")
                place = Path(folder, str(number), plain[-100:] or "file")
                place.parent.mkdir()
                with archive.open(name) as member, place.open("wb") as copy:
                    while chunk := member.read(2**22):
                        copy.write(chunk)
                places.append(place)
        yield places
