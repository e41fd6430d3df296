influences:
  ages: {attributes: {lifespan: 400}}
