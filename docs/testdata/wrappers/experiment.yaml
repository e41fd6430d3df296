model: picoworld
FRAGMENT
