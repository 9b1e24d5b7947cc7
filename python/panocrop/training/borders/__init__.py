"""Training the verdict on borders, from whole photographs; see docs/gap.md."""
