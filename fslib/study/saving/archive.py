"""A study as one file, to keep or to hand on."""

import hashlib
import io
import re
import shutil
import unicodedata
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath

from fslib.errors import InputError
from fslib.serial import to_json
from fslib.study.run import Run
from fslib.study.saving.storage import writing
from fslib.study.study import Study

MOST_BYTES = 32 * 2**30
MOST_FILES = 100_000

_UPLOAD = r"[0-9a-f]{16}/\w[\w .()+-]*"
# All that travels. No name can leave the folder, and no file is ever run or unpickled.
_MEMBER = re.compile(
    rf"study\.json|uploads/{_UPLOAD}"
    r"|data/[0-9a-f]{64}\.(json|np[yz])"
    r"|runs/(select|curve)-[0-9a-f]{16}/work/(run|seconds|finished|remedy|(pieces|validations)/[a-z0-9-]+)\.json"
)
# What macOS and Windows add when a folder is zipped again.
_LITTER = re.compile(r"(.*/)?(__MACOSX/.*|\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini)")


def export_study(study: Study) -> bytes:
    """The files that the study now reads, and its runs. A file that was refused or removed stays behind."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in sorted(_files_in_use(study)):
            name = path.relative_to(study.folder).as_posix()
            if _MEMBER.fullmatch(name):
                with suppress(FileNotFoundError):  # A run removes its pieces as it finishes.
                    archive.write(path, name)
    return buffer.getvalue()


def _files_in_use(study: Study) -> set[Path]:
    files = {study.folder / "study.json"}
    files |= {study.path(upload) for upload in _named_uploads(study)}
    for run in [*study.runs(), *_curves_in_use(study)]:
        files.update(run.work.rglob("*.json"))
        for digest in filter(None, (run.order.data, run.order.test)):
            files.update(study.folder.glob(f"data/{digest}.*"))
    return files


def _named_uploads(study: Study) -> list[str]:
    """Wherever in its record the study names them."""
    return re.findall(f'"({_UPLOAD})"', to_json(study.record).decode())


def _curves_in_use(study: Study) -> list[Run]:
    """A curve of a table that has since been removed would take its measurements along."""
    selected = {run.order.data for run in study.runs()}
    origin = study.origin
    curves = study.runs("curve")
    return [curve for curve in curves if curve.order.data in selected or curve.record.origin == origin]


def import_study(content: bytes) -> Study:
    """Import an archive as a new study, so that nothing is overwritten."""
    study = Study.new()
    try:
        _unpack(content, study)
        _check_uploads(study)
    except BaseException:
        shutil.rmtree(study.folder, ignore_errors=True)
        raise
    return study


def _unpack(content: bytes, study: Study) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = _members(archive)
            if len(members) > MOST_FILES or sum(m.file_size for m in members.values()) > MOST_BYTES:
                raise InputError(
                    f"That study unpacks to over {MOST_BYTES >> 30} GB or {MOST_FILES:,} files, the limit."
                )
            for name, member in members.items():
                if not _MEMBER.fullmatch(name):
                    raise InputError(
                        f'That zip holds "{name}", which is no part of a study that this version knows.'
                    )
                with archive.open(member) as source, writing(study.folder / name) as file:
                    shutil.copyfileobj(source, file)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError("That file is not a zip, or it is damaged. Export the study again.") from error


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The files by their names within the study, which may have been unzipped and zipped in a folder."""
    members = {}
    for member in archive.infolist():
        name = unicodedata.normalize("NFC", member.filename).replace("\\", "/")
        if not name.endswith("/") and not _LITTER.fullmatch(name):
            members[name] = member
    records = [name for name in members if PurePosixPath(name).name == "study.json"]
    if not records:
        raise InputError("That zip is not a study exported from the Studies page.")
    wrapper = min(records, key=len).removesuffix("study.json")
    return {name.removeprefix(wrapper): member for name, member in members.items()}


def _check_uploads(study: Study) -> None:
    """What has been read is remembered under the hash in an upload's name, so that hash must be true."""
    for upload in _named_uploads(study):
        if not study.path(upload).is_file():
            name = study.path(upload).name
            raise InputError(f'That study lacks its file "{name}". Export the study again.')
    for path in study.folder.glob("uploads/*/*"):
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        if not digest.startswith(path.parent.name):
            raise InputError(
                f'"{path.name}" was changed after the study was exported. Import the zip as it was '
                "exported, then give the changed file on the Data page."
            )
