package alife

// Describe returns the model as Markdown.
func (p *Program) Describe() string { return "# " + p.model.source.Name + "\n" }
