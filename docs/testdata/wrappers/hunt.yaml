world: {width: 4, height: 4}
types:
  wolf: {count: 5, attributes: {power: 2}}
  deer: {count: 5, attributes: {health: 10, speed: 1}}
FRAGMENT
