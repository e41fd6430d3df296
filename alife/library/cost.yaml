summary: A cost in mana, which passes from the maker into what it makes
attributes:
  cost: {value: 0, min: 0}
functions:
  # Gives the new entity, or None if the maker, an entity or a cell, cannot pay in full.
  make(kind): |
    if mana >= kind.cost: return spawn(kind, kind.cost)
