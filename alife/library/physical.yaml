# Things with a body. Mass follows from what a thing holds, so whatever is
# eaten or rots away shrinks with no rule to say so.
influences:
  physical:
    attributes:
      density: 1        # mass in a unit of volume
    capabilities:
      mass: mana
      volume: mass / density
