summary: Batteries that charge in Go, to time the call of a plug-in
ticks: 1000
types:
  eel: {count: 10000, genome: basic}
genomes:
  basic: {modules: {organ: {plugin: battery}}}
