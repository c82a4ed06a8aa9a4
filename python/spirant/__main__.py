"""`python -m spirant` runs the command of this wheel, wherever it was installed."""

import importlib.metadata
import os
import subprocess
import sys

for file in importlib.metadata.files("spirant") or []:
    if file.name in ("spirant", "spirant.exe"):
        command = [str(file.locate()), *sys.argv[1:]]
        # On Windows, `execv` would give the shell its prompt back before the command has ended.
        if sys.platform == "win32":
            sys.exit(subprocess.call(command))
        os.execv(command[0], command)
sys.exit("error: this installation of spirant lacks its command")
