"""From overlapping photographs to a finished panorama: python stitch.py PHOTO... OUTPUT"""

import sys

import cv2

import panocrop

*photos, output = sys.argv[1:]
status, stitched = cv2.Stitcher.create().stitch([cv2.imread(photo) for photo in photos])
if status != cv2.Stitcher_OK:
    sys.exit(f"OpenCV could not stitch these photographs (status {status})")

# The stitcher returns no mask, only a black border, which panocrop finds. OpenCV's order is BGR.
result = panocrop.run(stitched[..., ::-1])
cv2.imwrite(output, result.image[..., ::-1])
print(f"{output} keeps {result.known_kept:.0%} of the stitched picture")
