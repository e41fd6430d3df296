# Things that heat changes. Whatever supplies the heat calls food.cook(amount).
influences:
  cookable:
    attributes:
      cooked: {value: 0, min: 0, max: 1}   # from raw to done
functions:
  cook(amount): |
    if self in cookable: cooked += amount
