"""Self-contained HTML pages: the report of a run, and the page on which a person labels fills."""
