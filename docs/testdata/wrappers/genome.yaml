types:
  creature: {count: 5, genome: basic}
genomes:
  basic:
    FRAGMENT
rules:
  - {for: creature, do: "if tick == 1: bud()"}
