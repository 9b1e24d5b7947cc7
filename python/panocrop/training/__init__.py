"""Training quality models, from photographs or from a person's labels (the paper's section 5).

Importing this package is cheap. Its modules need the `train` extra.
"""
