types:
  knight: {count: 5, attributes: {weapon: 1, health: 90}}
FRAGMENT
rules:
  - {for: knight, do: rest(strength(self))}
