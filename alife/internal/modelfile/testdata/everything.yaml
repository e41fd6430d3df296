summary: Every key once
ticks: 1e3
every: 010
record: flows
params:
  rate: 0.25   # how fast
  on: no
  y: True
  word: "0101"
  größe: 1_000
world:
  width: größe
  height: 1_000
  layers: 2
  edges: wrap
  mana: closed
  water: open
  attributes: {season: {text: late spring}}
ground: {mana: 1, water: 2, attributes: {load: 0}}
sectors:
  attributes: {warmth: 10}
  areas:
    north: {polygon: [[0, 0], [größe, 0], [0, größe / 2]], attributes: {warmth: -5}}
influences:
  plain:
  sick:
    is: plain
    for: [deer, rock]
    where: warmth < 0
    requires: true
    priority: 2
    modify: {speed: speed / 2}
    ranges: {speed: {scale: 2, shift: 1}}
    memory: {cases: 0}
    describe: {add: pale, set: a wreck, replace: {very fast: slow}}
types:
  rock:
  pebble: {}
  deer: &deer
    genome: basic
    count: 5
    mana: 3d6
    water: 4
    place: [uniform(0, 5), 3]
    contains: [rock, {type: pebble, count: 2, at: [1, 0]}]
    describe: a deer
    attributes:
      size: {value: 1, min: 0, max: 2, inherit: true}
      warmth: {ambient: true}
      friend: null
    capabilities: {reach: size * 2}
  elk: {count: 7, <<: *deer, parent: deer, without: sick}
genomes:
  basic:
    alphabet: 01
    word: 4
    ploidy: 2
    crossover: 0.5
    max_genes: 9
    mutation: rate
    modules:
      speed: {min: 0, max: 1, genes: 2, word: 2, decode: table, combine: mean, table: {00: 0, 01: 1}}
      shade: {decode: match, target: 0011, dominance: 0.5, do: burn(1)}
      brain: {size: 3, decode: effect, start: 0, step: 0.1, plugin: brain, with: {hidden: 4}}
    genes:
      - {feeds: speed, word: 01, when: never}
      - {feeds: [speed, shade], dominance: 1, when: age > 3}
      - {feeds: {shade: 0.5}, when: always}
    founders:
      - {share: 0.5, words: {speed: 00/01}}
      - {count: 2}
functions:
  twice(x): 2 * x
  rest(a,  b): |
    if a: return b
    return 0
  now(): tick
setup:
  - for: deer
    do: wander()
rules:
  - name: day
    rules:
      - for: [deer, elk]
        order: one_by_one
        do: |
          best = max(near(deer, 2), key=lambda o: o.mana)  # the 3d6 of a comment
          here.load += len([o for o in every(rock) if o != best])
      - {for: rock, event: hit, from: deer, do: die()}
measures: {herd: len(every(deer))}
stop: tick > 5
conserved: [water]
