summary: Wolves hunt deer that graze on rain-fed grass, while the speed, sight and size of both evolve
# Behaviour comes from the library. This file lays out the land, says how the
# species differ from the library's defaults, and sets what each trait costs.
# Mana enters as sunlight and leaves from the soil. Water enters as rain and by
# the rivers, and leaves through leaves and from the soil.
include: [herbivore, carnivore, waters]
ticks: 2000
every: 10
record: [deaths]
params:
  side: 36              # cells along each edge; everything keeps its density
  deer_density: 0.12    # deer to a cell, at the start
  wolf_density: 0.012   # wolves to a cell, at the start
  deer_fertility: 0.15  # chance that a deer looks for a mate, each tick
  wolf_fertility: 0.06  # chance that a wolf does
  showers: 0.1          # chance of rain, each tick
  grass_growth: 0.05    # mana that a plant gains in a tick
  home_range: 3         # a deer breeds only with fewer than 3 others within this distance
  territory: 10         # distance within which a wolf counts deer and wolves
  prey_per_wolf: 7      # a wolf breeds only with this many deer to each wolf in its territory
  lightning: 0.002      # chance that fire cooks a carcass, each tick
  mutation_rate: 0.02   # chance that a gene changes at birth
world: {width: side, height: side, layers: 3}
sectors:
  attributes:
    wetness: 1          # multiplies the rain
  areas:
    heath:
      polygon: [[0, 0], [side, 0], [side, side / 6], [0, side / 3]]
      attributes: {wetness: 0.35}
    forest:
      polygon: [[0, side / 3], [side, side / 6], [side / 2, side], [0, side]]
    marsh:
      polygon: [[side, side / 6], [side, side], [side / 2, side]]
      attributes: {wetness: 1.5}
ground:
  water: 2 if porous else 0
  attributes:
    # Rock rings the world, and lies about in boulders. Below, there are hollows and clay.
    blocked: min(x, y, side - x, side - y) < 1 or chance(0.02)
    absent: z > 0 and chance(0.1)
    porous: not blocked and not absent and chance(0.95 - 0.2 * z)
types:
  deer:
    is: [herbivore, built]
    count: round(side * side * deer_density)
    mana: 10
    water: 4
    genome: body
    attributes:
      age: randint(0, 200) if generation == 0 else 0
      lifespan: 250
      courting: 8
      blow: 10
      fertility: deer_fertility
  wolf:
    is: [carnivore, built, courser]
    count: round(side * side * wolf_density)
    mana: 10
    water: 4
    genome: body
    attributes:
      age: randint(0, 200) if generation == 0 else 0
      lifespan: 200
      blow: 50
      fertility: wolf_fertility
      courting: 20
      mouthful: 3
  grass:
    is: [plant]
    count: round(side * side / 2)
    mana: uniform(1, 4)
    water: 1
    attributes: {growth: grass_growth}
  open_water: {is: [seeps, rain_fed]}
  pond: {parent: open_water, count: round(side * side / 100), water: 15}
  # A river is a chain of these, one to a cell. It blocks nothing, so animals wade across.
  river:
    parent: open_water
    is: [flowing]
    without: [rain_fed]
    count: (side - 2) * rivers()
    water: 100
    place:
      - 1.5 + index % (side - 2)
      - (index // (side - 2) + 0.5 + 0.1 * sin(index / 4)) * side / rivers()
genomes:
  body:
    ploidy: 2
    word: 4
    mutation: mutation_rate / 4
    modules:
      speed: {min: 0.2, max: 1.4, genes: 2}
      sight: {min: 0, max: 4, genes: 2}
      size: {min: 0.2, max: 1.4, genes: 2}
influences:
  # The large hold more, hit harder and bear more. Every trait is paid for in upkeep.
  built:
    modify:
      full: full * size
      blow: blow * size
      toughness: size
      upkeep: 0.06 + 0.02 * size + 0.04 * speed * speed + 0.004 * sight
  # Wolves have the same genes as deer, in a body made for the chase.
  courser:
    priority: 1
    modify: {speed: speed + 0.8, sight: sight + 4, upkeep: upkeep / 3}
functions:
  rivers(): max(1, round(side / 36))
  rainfall(): world.rain * sector.wetness
  # Restraint in breeding keeps each species from eating its food away. Lower
  # prey_per_wolf and the cycles deepen, until one of them may die out.
  ready_to_breed(): |
    if age < 30 or hunger > 0.3: return False
    if self in wolf: return len(near(deer, territory)) >= prey_per_wolf * (1 + len(near(wolf, territory)))
    return len(near(deer, home_range)) < 3
setup:
  # A river clears the boulders from its bed.
  - for: river
    do: here.blocked = False
rules:
  - name: weather
    for: world
    do: rain = 1 if chance(showers) else 0
  # The soil loses what falls on it. Once in ten ticks is as good as always, and cheaper.
  - name: breathe_out
    for: ground
    do: |
      if tick % 10 == 0:
          burn(0.2 * mana)
          burn(0.2 * water, of=water)
  - name: wildfire
    for: carcass
    do: |
      if chance(lightning): cook(1)
  # The young are bonded to their mothers, who share water with them until they are weaned.
  - name: suckle
    for: animal
    do: |
      if age <= 10:
          for parent in linked(mother):
              parent.give(self, 0.2, of=water)
              if age == 10: unlink(parent, mother)
measures:
  deer_speed: mean([d.speed for d in every(deer)])
  wolf_speed: mean([w.speed for w in every(wolf)])
  dead_grass: len([g for g in every(grass) if g not in alive])
  pond_water: mean([p.water for p in every(pond)])
  sick_wolves: len(every(diseased))
