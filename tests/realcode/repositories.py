"""Unpacks a pinned commit from a folder of clones. Nothing in it is run."""

import os
import re
import subprocess
import sys
import tempfile

# Code, and the files that say which versions of its frameworks a project uses.
WANTED = re.compile(
    r"(\.py|\.ipynb|\.lock|(^|/)(pyproject\.toml|pylock[^/]*\.toml|setup\.cfg|Pipfile)"
    r"|(require|constraint).*\.(txt|in)|(env|conda)[^/]*\.ya?ml)$"
)


def git_directory(name, clones):
    clone = clones / name.replace("/", "+") / "repo"
    return clone / ".git" if (clone / ".git").is_dir() else clone


def unpack(pin, folder, clones):
    """Write the wanted files of `OWNER/NAME@COMMIT` to `folder`."""
    name, commit = pin.split("@")
    if clones is None:
        raise SystemExit(f"{name} is not unpacked yet: name the folder of clones with --clones")
    git_dir = git_directory(name, clones)
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:

        def git(*arguments, stdin=b""):
            # An index of our own leaves the clone as it is.
            return subprocess.run(
                ["git", "--git-dir", git_dir, "--work-tree", folder, *arguments],
                env={**os.environ, "GIT_INDEX_FILE": os.path.join(scratch, "index")},
                cwd=folder,
                input=stdin,
                capture_output=True,
            )

        if (done := git("read-tree", commit)).returncode:
            raise SystemExit(f"cannot read {pin} from {git_dir}:\n{os.fsdecode(done.stderr)}")
        entries = git("ls-files", "--stage", "-z").stdout.split(b"\0")
        files = [each.partition(b"\t")[2] for each in entries if each.startswith(b"100")]
        wanted = [path for path in files if WANTED.search(os.fsdecode(path))]
        git("checkout-index", "-z", "--stdin", stdin=b"\0".join(wanted))
    for path in map(os.fsdecode, wanted):
        if not (folder / path).exists():
            print(f"{name}: the clone lacks {path}", file=sys.stderr)
    # mlint finds the root of a project by this, as it does in a real checkout.
    (folder / ".git").mkdir()
