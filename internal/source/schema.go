package source

import "encoding/json"

// Schema is the part of JSON Schema (draft 7) that describes our files to
// editors. The zero Schema allows anything.
type Schema struct {
	Dialect     string            `json:"$schema,omitempty"`
	Ref         string            `json:"$ref,omitempty"`
	Title       string            `json:"title,omitempty"`
	Description string            `json:"description,omitempty"`
	Type        []string          `json:"type,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *Schema           `json:"items,omitempty"`
	Properties  map[string]Schema `json:"properties,omitempty"`
	Required    []string          `json:"required,omitempty"`
	Others      *Schema           `json:"additionalProperties,omitempty"`
	AnyOf       []Schema          `json:"anyOf,omitempty"`
	Never       bool              `json:"-"` // allows nothing
}

// The shapes of scalars. Editors take numbers such as 1_000 for strings.
var (
	TextShape   = Schema{Type: []string{"string"}}
	NumberShape = Schema{Type: []string{"number", "string"}}
	BoolShape   = Schema{Type: []string{"boolean"}}
	ScalarShape = Schema{Type: []string{"string", "number", "boolean"}}
)

// OneOf describes what Node.Choice takes.
func OneOf(options ...string) Schema { return Schema{Enum: options} }

// Either describes a value that may have any of the shapes.
func Either(shapes ...Schema) Schema { return Schema{AnyOf: shapes} }

// ListOf describes a list, which may be left empty.
func ListOf(item Schema) Schema { return Schema{Type: []string{"array", "null"}, Items: &item} }

// OneOrMore describes a scalar or a list of them.
func OneOrMore(item Schema) Schema { return Either(item, ListOf(item)) }

// MapOf describes a map with keys of the user's choosing, which may be left empty.
func MapOf(value Schema) Schema { return Schema{Type: []string{"object", "null"}, Others: &value} }

// MarshalJSON writes the schema that allows nothing as false, for which
// editors have a plain message: "this property is not allowed".
func (s Schema) MarshalJSON() ([]byte, error) {
	if s.Never {
		return []byte("false"), nil
	}
	type fields Schema
	return json.Marshal(fields(s))
}

// JSON returns s as a whole schema document.
func (s Schema) JSON(title string) []byte {
	s.Dialect, s.Title = "http://json-schema.org/draft-07/schema#", title
	text, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		panic(err) // a Schema holds only strings
	}
	return append(text, '\n')
}
