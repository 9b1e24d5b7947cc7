"""The command line. It only parses and prints: the work is in `jobs` and `batch`."""
