"""Everything that is drawn.

`panel` describes a picture or a set of curves. `figures` draws panels once, with matplotlib, and
`screen` keeps them live in the browser, for the slider `views` and the `bench`.
"""
