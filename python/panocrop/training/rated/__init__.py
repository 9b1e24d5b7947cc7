"""Training from ratings: someone looks at filled squares, as in the paper's section 5.

`panocrop.cli.ratings` plans the squares, draws them, collects the scores and trains.
"""
