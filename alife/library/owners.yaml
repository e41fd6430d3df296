summary: Owners and allies, as links that vanish with either end
attributes:
  claimant: -1   # the id of the last to own() it; of several writers, one wins
functions:
  owner(): min(linked(owned_by), key=id)
  belongings(): linking(owned_by)
  # A thing has one owner at most. Of several who own() it at once, one gets it, and True.
  own(thing): |
    if not thing: return False
    thing.claimant = id
    if thing.claimant != id: return False
    thing.unlink(thing.owner(), owned_by)
    return thing.link(self, owned_by)
  allies(): linked(ally)
  befriend(other): |
    link(other, ally)
    other.link(self, ally)
