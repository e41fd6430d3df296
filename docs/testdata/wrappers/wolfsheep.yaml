model: wolfsheep
FRAGMENT
