"""The lessons, shipped with the package so that `mrf-lesson copy` can find them."""
