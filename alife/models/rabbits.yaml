summary: The north cools faster than the south, and the rabbits of each sector evolve hair to suit it
# Climate acts on three time scales: once, at birth (lifespan); for as long as a
# rabbit stays in it (chilled, overheated); and over generations (hair). Run it
# with `--set cooling=0`, or with `--control neutral`, and hair stays short.
include: [ages, sexual]
ticks: 1000
every: 10
record: [deaths]
params:
  side: 48              # cells along each edge
  cooling: 0.025        # degrees that the north loses in a tick
  coldest: 0            # the temperature at which cooling stops
  insulation: 4         # degrees that a centimetre of hair is worth
  tolerance: 2          # degrees from comfort that do no harm
  mutation_rate: 0.05   # chance that a gene changes at birth
world: {width: side, height: side}
sectors:
  attributes:
    temperature: {value: 20, min: coldest}
  areas:
    north:
      polygon: [[0, 0], [side, 0], [side, side / 3], [0, side / 3]]
      attributes: {exposure: 1}       # its share of the cooling
    midlands:
      polygon: [[0, side / 3], [side, side / 3], [side, 2 * side / 3], [0, 2 * side / 3]]
      attributes: {exposure: 0.4}
    south:
      polygon: [[0, 2 * side / 3], [side, 2 * side / 3], [side, side], [0, side]]
      attributes: {exposure: 0}
types:
  rabbit:
    is: [ages, sexual]
    count: round(side * side / 3)
    genome: coat
    attributes:
      age: randint(0, 30) if generation == 0 else 0
      lifespan: 20 + sector.temperature   # a cold birthplace marks it for life
      frailty: 20
      fertility: 0.2
      courting: 2
      gestation: 3
      hop: 0.4          # the standard deviation of a step, along each axis
    capabilities:
      # How far it is from comfort, which is 2 cm of hair at 20 degrees.
      felt: sector.temperature - 20 + insulation * (hair - 2)
genomes:
  coat:
    ploidy: 2
    mutation: mutation_rate
    modules:
      hair: {min: 0, max: 10, genes: 4, decode: effect, start: 0.2, step: 0.15}   # centimetres
influences:
  chilled: {for: rabbit, where: felt < -tolerance, modify: {hop: hop / 2}, describe: shivering}
  overheated: {for: rabbit, where: felt > tolerance, describe: panting}
  # Unlike those two, this is part of its history: it stays when the cold has gone.
  frostbitten: {modify: {fertility: fertility / 2}, describe: frostbitten}
functions:
  ready_to_breed(): age >= 5 and len(near(rabbit, 2)) < 6
  hair_in(area): mean([r.hair for r in every(rabbit) if r.sector == area])
rules:
  - name: cool
    for: sector
    do: temperature -= cooling * exposure
  - name: hop_about
    for: rabbit
    do: move(normal(0, hop), normal(0, hop))
  - name: freeze
    for: chilled
    do: |
      hurt(-felt - tolerance, 'cold')
      if health < 70: gain(frostbitten)
  - name: swelter
    for: overheated
    do: hurt(felt - tolerance, 'heat')
measures:
  north_hair: hair_in(north)
  midlands_hair: hair_in(midlands)
  south_hair: hair_in(south)
  north_temperature: north.temperature
  midlands_temperature: midlands.temperature
