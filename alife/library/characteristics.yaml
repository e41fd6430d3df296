summary: Eight characteristics that every entity has, and that are None until its type gives them a law
attributes:
  endurance: None                 # how much wear it stands
  power: None                     # how much force it exerts
  coordination: None              # how deftly it moves
  charisma: None                  # how far it sways others
  intelligence: None              # how well it reasons
  will: None                      # how firmly it keeps to a purpose
  magic: None                     # how much of the uncanny it commands
  essence: {value: None, min: 0}  # the life in it
influences:
  # Write a creature's rules for animate, and they stop when its essence runs
  # out. A rule for inert then says what becomes of it.
  animate:
    where: essence > 0
  inert:
    where: essence == None or essence == 0
    priority: 1000
    modify: {coordination: 0, intelligence: 0, will: 0}
