"""`panocrop edit`: a page in the browser on which a folder's results are finished and exported.

A `Folder` has an `Entry` for each file, which is small, and one `Session`, which holds the pixels
of the picture in hand. `background` prepares the others. None of these knows HTTP. `server` passes
the page's requests to them, and needs the `edit` extra. The page is in static/.
"""
