types:
  creature: {count: 5}
FRAGMENT
rules:
  - {for: creature, do: target = self}
