"""Crop and fill stitched panoramas, predicting where a fill will look good."""
