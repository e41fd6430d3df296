FRAGMENT
types:
  creature: {count: 5, genome: wiring}
