"""The official archive, downloaded once into the user's cache."""

import hashlib
from pathlib import Path

from tracer.engine.arrays import Array
from tracer.errors import InputError
from tracer.experiment.har_cache import cache_folder, store, stored_arrays
from tracer.experiment.har_files import read_arrays

URL = (
    "https://archive.ics.uci.edu/static/public/240/human+activity+recognition+using+smartphones.zip"
)
SHA256 = "c00b803081a5c797cd5e4b83700a9810b38d53d9d84e01917e090e1fdbc81031"
NAME = "har.zip"
SIZE = 61_005_872
PATIENCE = 20  # seconds of silence from the server


class ProgressBar:
    """Rich's bar, with the methods that pooch calls. The server need not state the size."""

    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import DownloadColumn, Progress

        columns = *Progress.get_default_columns(), DownloadColumn()
        self.display = Progress(*columns, console=Console(stderr=True), transient=True)
        self.task = self.display.add_task("Downloading", total=SIZE)

    def update(self, byte_count: int) -> None:
        self.display.advance(self.task, byte_count)

    def reset(self) -> None:
        self.display.reset(self.task)

    def close(self) -> None:
        self.display.stop()


def is_downloaded() -> bool:
    try:
        with (cache_folder() / NAME).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == SHA256
    except OSError:
        return False


def official_arrays() -> dict[str, Array]:
    if arrays := stored_arrays(SHA256):
        return arrays
    if not is_downloaded():  # pooch would check too, but is slow to import
        download(cache_folder() / NAME)
    arrays = read_arrays(cache_folder() / NAME)
    store(arrays, SHA256)
    return arrays


def download(path: Path) -> None:
    """The file appears only once it is whole and its checksum is right."""
    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")
    bar = ProgressBar()
    bar.display.console.print(
        f"Downloading HAR ({SIZE / 1e6:.0f} MB) to {path}",
        markup=False,
        highlight=False,
        soft_wrap=True,
    )
    downloader = pooch.HTTPDownloader(progressbar=bar, chunk_size=1 << 16, timeout=PATIENCE)
    try:
        with bar.display:
            pooch.retrieve(URL, f"sha256:{SHA256}", path.name, path.parent, downloader=downloader)
        return
    except requests.HTTPError as error:
        cause = f"the server refused ({str(error).partition(' for url')[0]})"
    except requests.exceptions.ChunkedEncodingError:
        cause = "the transfer was cut off"
    except requests.RequestException:
        cause = "there is no connection to the server"
    except ValueError:
        cause = "what arrived has the wrong checksum, so it is damaged or has been changed"
    except OSError as error:
        cause = f"{path.parent} cannot be written ({error.strerror}); TRACER_CACHE moves it"
    raise InputError(
        f"HAR could not be downloaded: {cause}. Try again, or get the file from {URL} "
        "and pass it with --data FILE.zip. To try things offline on generated data, use har-demo."
    )
