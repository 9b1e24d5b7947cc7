"""The app's `panocrop`."""

from panocrop.__main__ import main

main()
