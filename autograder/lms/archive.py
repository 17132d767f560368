"""Unpacks a download into numbered scratch files, so that no name in it ever becomes a path."""

import os
import shutil
import stat
import unicodedata
import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath, PureWindowsPath

from autograder.errors import UserError

MAX_DOWNLOAD_MB = 10_000
MAX_STUDENT_ZIP_MB = 200
MAX_ENTRIES = 200_000
MAX_STUDENT_ENTRIES = 20_000
CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "checker.zip", "site-packages")
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError, EOFError, UnicodeError)


@dataclass(frozen=True)
class File:
    name: PurePosixPath  # in the download; a student's zip counts as a folder
    path: Path


@dataclass
class Unpacked:
    scratch: Path
    files: list[File] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    _count: int = 0
    _bytes: int = 0

    def add_download(self, download: Path) -> None:
        if download.is_dir():
            for parent, folders, names in os.walk(download):
                folders[:] = sorted(name for name in folders if not _is_clutter(name))
                for path in (Path(parent, name) for name in folders + sorted(names)):
                    name = _clean(path.relative_to(download).as_posix())
                    if path.is_symlink():
                        self.refused.append(f"{name}: it is a link")
                    elif path.is_file() and not _is_clutter(path.name):
                        self._add(File(name, path), depth=1)
            return
        try:
            self._add_zip(download, PurePosixPath(), MAX_DOWNLOAD_MB, MAX_ENTRIES, depth=1)
        except (*ZIP_ERRORS, ValueError) as error:
            raise UserError(f"{download} cannot be unpacked: {error}") from None

    def _add(self, file: File, depth: int) -> None:
        if file.name.suffix.lower() == ".zip":
            try:
                if depth > 2:
                    raise ValueError("zips are nested too deeply")
                return self._add_zip(file.path, file.name, MAX_STUDENT_ZIP_MB, MAX_STUDENT_ENTRIES, depth + 1)
            except (*ZIP_ERRORS, ValueError) as error:
                self.refused.append(f"{file.name}: {error}")
        return self.files.append(file)  # an unusable zip is still something that was handed in

    def _add_zip(self, path: Path, inside: PurePosixPath, max_mb: int, max_entries: int, depth: int) -> None:
        with zipfile.ZipFile(path) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
            size = sum(entry.file_size for entry in entries)  # zipfile reads no more than an entry declares
            if size > max_mb * 2**20 or len(entries) > max_entries:
                raise ValueError(f"it unpacks to more than {max_mb:,} MB or {max_entries:,} files")
            if self._bytes + size > MAX_DOWNLOAD_MB * 2**20 or self._count + len(entries) > MAX_ENTRIES:
                raise ValueError(f"with it the download passes {MAX_DOWNLOAD_MB:,} MB or {MAX_ENTRIES:,} files")
            self._bytes += size
            for entry in entries:
                # macOS writes UTF-8 names without saying so.
                name = _clean(
                    entry.filename
                    if entry.flag_bits & 0x800
                    else entry.filename.encode("cp437", "replace").decode(errors="replace")
                )
                if PureWindowsPath(name).anchor or ".." in name.parts:
                    self.refused.append(f"{inside}/{name}: its path leads out of the archive".removeprefix("./"))
                elif stat.S_ISLNK(entry.external_attr >> 16):
                    self.refused.append(f"{inside / name}: it is a link")
                elif name.parts and not any(map(_is_clutter, name.parts)):
                    self._extract(archive, entry, inside / name, depth)

    def _extract(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: PurePosixPath, depth: int) -> None:
        self._count += 1
        target = self.scratch / str(self._count)
        try:
            with archive.open(entry) as source, target.open("wb") as copy:
                shutil.copyfileobj(source, copy)
        except ZIP_ERRORS as error:
            self.refused.append(f"{name}: {'it is encrypted' if entry.flag_bits & 1 else error}")
        else:
            self._add(File(name, target), depth)


def _clean(name: str) -> PurePosixPath:
    return PurePosixPath(unicodedata.normalize("NFC", name.encode(errors="replace").decode().replace("\\", "/")))


def _is_clutter(part: str) -> bool:
    return part.startswith(".") or part in CLUTTER
