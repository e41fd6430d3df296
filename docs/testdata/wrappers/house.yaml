world: {width: 4, height: 4}
FRAGMENT
  kitchen: {}
  bed: {}
setup:
  - {for: world, do: spawn(house)}
