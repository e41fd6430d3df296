# Life and death. Do harm through hurt(), so that death comes at once and the
# deaths table has its cause.
influences:
  alive:
    attributes:
      health: {value: 100, min: 0, max: 100}
  # One that lingers stays in the world when it dies, and only stops being alive.
  lingers: {}
functions:
  hurt(amount, cause): |
    if self in alive:
        health -= amount
        if health == 0: perish(cause)
  perish(cause): |
    if self in lingers:
        lose(alive)
    else:
        leave_remains()
        die(cause)
  # Replace this to leave something behind, as meat does.
  leave_remains(): pass
