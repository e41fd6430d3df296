types:
  creature: {count: 5, genome: basic}
genomes:
  basic:
    modules:
      FRAGMENT
