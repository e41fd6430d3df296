# The wealth distribution of Epstein and Axtell's Sugarscape.
# Agents harvest sugar, which is mana here, burn some each tick, and are replaced when they die.
# The landscape imitates theirs, and is not their data file.
#
#   picoworld sweep sugarscape.yaml --vary max_vision=1,3,6,10 --replicates 5
#   picoworld run sugarscape.yaml --record individuals,cells --out results/sugar
#   picoworld plot results/sugar distribution --y mana
summary: Foragers on two hills of sugar grow unequal
ticks: 200
every: 10
params:
  agents: 250        # how many there are at all times
  growback: 1        # sugar that a cell regains each tick
  max_vision: 6      # the furthest that anyone sees
  max_metabolism: 4  # the most that anyone burns each tick
world: {width: 50, height: 50, edges: wrap, mana: open}
ground:
  attributes:
    # Terraces of 4, 3, 2 and 1 around two peaks.
    capacity: max(0, 4 - floor(min(distance([15, 35]), distance([35, 15])) / 5.5))
types:
  agent:
    count: agents
    mana: randint(5, 25)
    attributes:
      vision: randint(1, max_vision)
      metabolism: randint(1, max_metabolism)
      lifespan: randint(60, 100)
functions:
  vacant(spot): len(spot.around(agent, 0)) == 0
setup:
  - for: ground
    do: absorb(capacity)
  - for: agent
    do: move_to(claim(every(ground)))   # the centre of a cell of its own
rules:
  - name: growback
    for: ground
    do: absorb(min(growback, capacity - mana))
  - name: forage
    for: agent
    order: one_by_one   # each sees what the others have just harvested
    do: |
      # The richest vacant cell along its row or column, and of those the nearest.
      seen = [c for c in around(ground, vision) if (dx(c) == 0 or dy(c) == 0) and vacant(c)]
      best = max(seen, key=lambda c: c.mana - distance(c) / 100)
      if best and best.mana > here.mana: move_to(best)
      graze()
      burn(metabolism)
      if mana == 0: die('starved')
      elif tick - born > lifespan:
          burn()   # or its wealth would fall on the cell
          die('old')
  - name: replace
    for: world
    do: |
      for _ in range(agents - len(every(agent))):
          spot = pick([c for c in every(ground) if vacant(c)])
          spawn(agent).move_to(spot)
measures:
  wealth: mean([a.mana for a in every(agent)])
  # Half the mean difference between two agents, over the mean: 0 if all are equal, and 1 if one has it all.
  gini: >
    mean([mean([abs(a.mana - b.mana) for b in every(agent)]) for a in every(agent)])
    / (2 * mean([a.mana for a in every(agent)]))
  mean_metabolism: mean([a.metabolism for a in every(agent)])
