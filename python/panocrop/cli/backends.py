"""`panocrop backends`."""

from panocrop.backends import Listing, list_backends
from panocrop.cli.console import exit_on_error, print_table


def backends() -> None:
    """List the fillers that --backend takes, plug-ins included."""
    with exit_on_error():
        rows = [("NAME", "FROM", "MODEL", "ABOUT"), *map(_row, list_backends())]
    print_table(rows)


def _row(listing: Listing) -> tuple[str, str, str, str]:
    if listing.problem:
        return listing.name, listing.origin, "-", f"broken: {listing.problem}"
    return listing.name, listing.origin, "yes" if listing.has_model else "no", listing.summary
