summary: Batteries that charge by a rule, as the baseline for a plug-in
ticks: 1000
types:
  eel: {count: 10000, genome: basic, attributes: {charge: 0}}
genomes:
  basic: {modules: {rate: {min: 0, max: 1}}}
rules:
  - for: eel
    do: charge = min(charge + rate, 100)
