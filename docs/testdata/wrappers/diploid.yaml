ground:
  attributes: {cold: 1}
types:
  creature: {count: 10, genome: basic}
genomes:
  basic:
    ploidy: 2
    modules: {size: {}, speed: {}, fur: {}}
    FRAGMENT
