summary: Eels whose organ is the plug-in of the manual
ticks: 20
types:
  eel: {count: 5, genome: electric}
genomes:
  electric:
    modules:
      organ: {plugin: battery, with: {capacity: 3}, min: 1, max: 2}
measures:
  charged: mean([e.charge for e in every(eel)])
