"""Parsed arrays, kept under a checksum of the files' contents so that they are never stale."""

import hashlib
import io
import os
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

import numpy as np
from platformdirs import user_cache_path
from xxhash import xxh3_128

from tracer.engine.arrays import Array
from tracer.errors import InputError
from tracer.experiment.har_files import READERS, check_size, locate, read_arrays, reading
from tracer.files import write_atomically

FORMAT = 1  # raise it whenever the same files would give other arrays
MOST_ENTRIES = 4


def cache_folder() -> Path:
    return Path(os.environ.get("TRACER_CACHE") or user_cache_path("backprop-tracer", False))


def checksum(path: Path) -> str:
    check_size(path)
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxh3_128).hexdigest()


def fingerprint(path: Path) -> str:
    """Of every byte that reading would use. Sizes and dates can stay the same through a change."""
    with reading(path):
        found = locate(path) if path.is_dir() else path
        if not isinstance(found, dict):
            return checksum(Path(str(found)))
        sums = [checksum(Path(str(found[stem]))) if stem in found else "" for stem in READERS]
    return xxh3_128(",".join(sums).encode()).hexdigest()


def entry_for(key: str) -> Path:
    return cache_folder() / f"har-{FORMAT}-{key}.npz"


def stored_arrays(key: str) -> dict[str, Array] | None:
    """An entry is a zip with checksums of its own. Whatever is wrong with it, parsing mends."""
    arrays = {}
    with suppress(Exception), ZipFile(entry_for(key)) as entry:
        for stem in READERS:
            with entry.open(f"{stem}.npy") as member:
                arrays[stem] = np.lib.format.read_array(member)
                member.read()  # the checksum is compared only at the very end
        return arrays
    return None


def cached_arrays(path: Path) -> dict[str, Array]:
    key = fingerprint(path)
    if arrays := stored_arrays(key):
        return arrays
    arrays = read_arrays(path)
    if fingerprint(path) == key:  # else the files changed while they were being read
        store(arrays, key)
    return arrays


def store(arrays: dict[str, Array], key: str) -> None:
    content = io.BytesIO()
    np.savez(content, **arrays)  # type: ignore[arg-type]
    with suppress(InputError, OSError):  # a full or read-only cache costs only time
        write_atomically(entry_for(key), content.getvalue())
        entries = sorted(cache_folder().glob("har-*.npz"), key=lambda each: each.stat().st_mtime)
        for old in entries[:-MOST_ENTRIES]:
            old.unlink()
