summary: Owners and allies, as links that vanish with either end
functions:
  owner(): pick(linked(owned_by))
  belongings(): linking(owned_by)
  # A thing has one owner at most. Of several who own() it at once, one gets it.
  own(thing): |
    thing.link(self, owned_by)
    for other in thing.linked(owned_by):
        if other != self: thing.unlink(other, owned_by)
  allies(): linked(ally)
  befriend(other): |
    link(other, ally)
    other.link(self, ally)
