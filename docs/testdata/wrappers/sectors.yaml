world: {width: 40, height: 40}
sectors:
  attributes: {temperature: -5}
  areas:
    north: {polygon: [[0, 0], [40, 0], [40, 20], [0, 20]]}
FRAGMENT
  wolf: {parent: animal, count: 5}
