# Water that can be drunk. It is a conserved quantity, with a ledger of its own.
include: [physical]
conserved: [water]
influences:
  drinkable:
    is: [physical]
    capabilities:
      mass: water
