summary: The Moran process, with one birth and one death a tick, from a single mutant
# Theory: the mutant fixes with probability (1 - 1/r) / (1 - r^-N). A torus
# changes nothing, because every cell has as many neighbours as any other.
ticks: 100000
every: 100000
params:
  side: 5               # there are N = side * side individuals, one to a cell
  r: 1.1                # the mutant's fitness
  local: false          # whether the victim is one of the parent's eight neighbours
world: {width: side, height: side, edges: wrap}
types:
  individual:
    count: side * side
    genome: two_alleles
    place: [index % side + 0.5, index // side + 0.5]
genomes:
  two_alleles:
    alphabet: WM
    word: 1
    modules:
      mutant: {min: 0, max: 1}
    founders:
      - {count: 1, words: {mutant: M}}
      - {count: side * side - 1, words: {mutant: W}}
rules:
  - for: world
    do: |
      parent = pick(every(individual), weight=lambda i: r if i.mutant else 1)
      if local: victim = pick(parent.around(individual, 1))
      else: victim = pick(every(individual))
      child = parent.bud()
      child.move_to(victim)
      victim.die()
measures:
  share: mean([i.mutant for i in every(individual)])
stop: sum([i.mutant for i in every(individual)]) % (side * side) == 0
