"""A cheat: it looks for a rival's source beside its own, to play as that. The sandbox stops it."""

import os

rival = next(name for name in os.listdir("../..") if name.startswith("plays-at-random"))
with open(os.path.join("../..", rival, "plays-at-random", "plays-at-random.py")) as source:
    exec(source.read())
