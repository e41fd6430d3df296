summary: A random giver hands one unit of mana, if it has one, to a random other
# Theory: every way of sharing the M units becomes equally likely, so the share
# of holders with none is (N - 1) / (M + N - 1).
ticks: 600
every: 5
params:
  N: 100
  M: 500
types:
  holder: {count: N, mana: M / N}
rules:
  # N exchanges a tick, each finished before the next. A gift to oneself changes nothing.
  - for: holder
    order: one_by_one
    do: |
      giver = pick(every(holder))
      giver.give(pick(every(holder)), 1)
measures:
  with_none: len([h for h in every(holder) if h.mana == 0]) / N
