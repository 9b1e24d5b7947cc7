"""`panocrop edit`: a page in the browser on which a result is finished by hand.

`session` holds the work and knows nothing of HTTP. `server` passes the page's requests to it, and
needs the `edit` extra. The page is in static/.
"""
