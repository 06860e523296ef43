import os
import sys

if __name__ == "__main__":
    # `python -m` puts the working directory first, and mlint must not import the code it checks.
    if sys.path[0] in ("", os.getcwd()):
        del sys.path[0]

    from mlint.cli.main import main

    main()
