"""`python -m panocrop`."""

from panocrop.cli.app import main

main()
