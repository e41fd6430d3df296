summary: A name and a title that any entity may have. Unlike its id, they can change and need not be unique
attributes:
  name: {text: ""}
  title: {text: ""}
