"""Copy pinned npm releases, unchanged and with their licences, into static/vendor/ and tests/vendor/. Needs npm."""

import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent

# Release: (our folder, {files of the release: subfolder}).
RELEASES = {
    "bootstrap@5.3.9": ("bootstrap", {"dist/css/bootstrap.min.css": ""}),
    "htmx.org@2.0.11": ("htmx", {"dist/htmx.min.js": ""}),
    "chart.js@4.6.4": ("chart.js", {"dist/chart.umd.min.js": ""}),
    "katex@0.19.6": ("katex", {"dist/katex.min.*": "", "dist/fonts/*.woff2": "fonts"}),
    "swagger-ui-dist@5.36.0": (
        "swagger-ui",
        {"swagger-ui-bundle.js": "", "swagger-ui-bundle.js.LICENSE.txt": "", "swagger-ui.css": "", "NOTICE": ""},
    ),
}
TEST_RELEASES = {"axe-core@4.14.1": ("axe-core", {"axe.min.js": ""})}


def copy_release(release: str, folder: Path, files: dict[str, str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["npm", "pack", "--silent", release], cwd=scratch, check=True)
        with tarfile.open(next(Path(scratch).glob("*.tgz"))) as archive:
            archive.extractall(scratch, filter="data")
        for pattern, subfolder in {**files, "LICENSE*": ""}.items():
            matches = list(Path(scratch, "package").glob(pattern))
            if not matches:
                raise SystemExit(f"{release} has no {pattern}")
            (folder / subfolder).mkdir(parents=True, exist_ok=True)
            for match in matches:
                shutil.copyfile(match, folder / subfolder / match.name)


if __name__ == "__main__":
    for vendor, releases in {CHECKOUT / "static/vendor": RELEASES, CHECKOUT / "tests/vendor": TEST_RELEASES}.items():
        for release, (name, files) in releases.items():
            shutil.rmtree(vendor / name, ignore_errors=True)
            copy_release(release, vendor / name, files)
