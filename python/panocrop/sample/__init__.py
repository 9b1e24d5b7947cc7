"""The bundled panorama that `panocrop demo` and the examples in the docs run on."""

from pathlib import Path

PANORAMA = Path(__file__).with_name("panorama.webp")
CREDIT = "photograph by Aitzol Berasategi, CC BY 4.0, cropped and given a ragged border"
