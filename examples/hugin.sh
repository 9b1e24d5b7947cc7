#!/bin/sh
# From overlapping photographs to pano.panocrop.tif, with Hugin's tools: sh hugin.sh PHOTO...
set -e

pto_gen -o pano.pto "$@"
cpfind --multirow -o pano.pto pano.pto
autooptimiser -a -l -s -m -o pano.pto pano.pto
# No --crop=AUTO here: that is the conservative crop, and it would throw the ragged border away.
pano_modify --center --fov=AUTO --canvas=AUTO -o pano.pto pano.pto
hugin_executor --stitching --prefix=pano pano.pto

panocrop run pano.tif
