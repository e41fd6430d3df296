summary: Sex, birthplace and family
influences:
  kin:
    attributes:
      sex: "'female' if chance(0.5) else 'male'"
      birthplace: here   # a cell, so birthplace.sector is its homeland
  female: {for: kin, where: sex == 'female'}
  male: {for: kin, where: sex == 'male'}
functions:
  # A family is all who descend from one founder, through those who gave birth.
  related(other): other.family == family
