world: {width: 40, height: 40}
FRAGMENT
