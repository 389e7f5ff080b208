"""The course's own images. `draw.py` made them."""
