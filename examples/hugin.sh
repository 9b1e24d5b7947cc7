#!/bin/sh
# From overlapping photographs to pano.panocrop.tif, with Hugin's tools: sh hugin.sh PHOTO...
set -e

# A field of the project's line on the panorama: f is its projection, v its angle, w and h its size.
field() { sed -n "s/^p.* $1\([0-9]*\).*/\1/p" pano.pto; }
least() { echo $(($1 < $2 ? $1 : $2)); }

pto_gen -o pano.pto "$@"
cpfind --multirow -o pano.pto pano.pto
autooptimiser -a -l -s -m -o pano.pto pano.pto

# No --crop=AUTO here: that is the conservative crop, and it would throw the ragged border away.
pano_modify --center --fov=AUTO -o pano.pto pano.pto

# That field of view is an estimate, and clips the stitch. An empty margin does no harm.
pano_modify --fov="$(least $(($(field v) + 4)) 360)" --canvas=AUTO -o pano.pto pano.pto
width=$(field w)
height=$(($(field h) * 6 / 5))
[ "$(field f)" != 2 ] || height=$(least $height $((width * 180 / $(field v)))) # Pole to pole.
pano_modify --canvas="${width}x$height" -o pano.pto pano.pto

hugin_executor --stitching --prefix=pano pano.pto
panocrop run pano.tif --overwrite
