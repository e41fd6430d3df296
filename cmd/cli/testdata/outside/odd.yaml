# At flee_cost 1 everybody dies, and at 2 the run fails.
model: picoworld
ticks: 12
every: 2
replicates: 2
vary: {flee_cost: [0, 1, 2]}
interventions:
  - at: 5
    for: creature
    do: |
      if flee_cost == 1: die()
      if flee_cost == 2: drop(-mana)
