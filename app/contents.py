"""Which of the installed packages go into the app: panocrop, three extras, and what those need."""

from importlib.metadata import Distribution, distribution, packages_distributions

from packaging.requirements import Requirement

APP = "panocrop[edit,faces,formats]"


def needed() -> dict[str, Distribution]:
    """By name."""
    found: dict[str, Distribution] = {}
    waiting = [Requirement(APP)]
    while waiting:
        wanted = waiting.pop()
        package = distribution(wanted.name)
        found[package.name] = package
        waiting += [
            need
            for need in map(Requirement, package.requires or ())
            if not need.marker
            or any(need.marker.evaluate({"extra": extra}) for extra in ("", *wanted.extras))
        ]
    return found


def unneeded_modules() -> list[str]:
    """Those of all other packages. PyInstaller would follow every optional import of them."""
    names = needed().keys()
    return [module for module, of in packages_distributions().items() if names.isdisjoint(of)]
