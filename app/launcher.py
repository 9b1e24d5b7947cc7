"""The app's `panocrop-edit`."""

from panocrop.__main__ import launcher

launcher()
