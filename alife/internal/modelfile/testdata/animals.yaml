attributes:                               # common to every entity
  health: {value: 100, min: 0, max: 100}
influences:                               # an influence names a community and says what it gives its members
  ages: {attributes: {lifespan: 400}}
  sick: {modify: {power: power - 1}, priority: 10, describe: feverish}
  chilled: {where: sector.temperature < 0, modify: {speed: speed / 2}}
types:
  animal: {is: [alive, meat, ages], genome: basic}
  wolf:
    parent: animal
    is: [carnivore]
    attributes: {power: 3d6+2}
    capabilities: {combat: (intelligence + will + coordination) / 2}
  superwolf: {parent: wolf, without: [ages]}
genomes:
  basic:
    alphabet: ACGT
    word: 12
    mutation: {point: mutation_rate, duplicate: 0.001, delete: 0.001}
    modules:                              # each becomes an attribute, which influences may then modify
      speed: {min: 0.2, max: 3}
      sight: {min: 1, max: 8}
rules:
  - name: hunt                            # a rule of the same name for a child type replaces it there
    for: carnivore
    do: |
      prey = nearest([o for o in near(herbivore, sight) if o in alive])
      if not prey: wander()
      elif distance(prey) < 1: send(prey, attacked, power)
      else: move_toward(prey, speed)
  - for: herbivore
    event: attacked
    do: |
      health -= value
      if not move_away(sender, speed): send(sender, attacked, power)
