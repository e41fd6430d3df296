package alife_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/picoworld/picoworld/alife"
)

// A model becomes a program for some parameters, and a program a world for a seed.
func Example() {
	model, err := alife.Load("picoworld")
	if err != nil {
		log.Fatal(err)
	}
	program, err := model.Compile(alife.Options{Params: map[string]alife.Value{"side": {Number: 10}, "founders": {Number: 20}}})
	if err != nil {
		log.Fatal(err)
	}
	world, err := program.NewWorld(1)
	for err == nil && world.Tick() < 50 {
		err = world.Step()
	}
	if err != nil {
		log.Fatal(err)
	}
	total, err := world.Value("round(sum([c.mana for c in every(creature)]) + sum([c.mana for c in every(ground)]))")
	fmt.Println(world.Tick(), total, err)
	// Output: 50 1000 <nil>
}

func smithy() *alife.World {
	model, err := alife.Parse(alife.Source{Name: "smithy.yaml", Text: `
influences:
  sick: {modify: {power: power - 4}}
types:
  smith: {count: 1, is: [sick], attributes: {power: {value: 3, min: 0}}}
`})
	if err != nil {
		log.Fatal(err)
	}
	program, err := model.Compile(alife.Options{})
	if err != nil {
		log.Fatal(err)
	}
	world, err := program.NewWorld(1)
	if err != nil {
		log.Fatal(err)
	}
	return world
}

func ExampleWorld_Explain() {
	why, err := smithy().Explain(0, "power")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("base", why.Base.Text)
	for _, m := range why.Modifiers {
		fmt.Println(m.Influence, "makes it", m.Result.Text)
	}
	fmt.Println("at least", why.Min, "so", why.Value.Text)
	// Output:
	// base 3
	// sick makes it -1
	// at least 0 so 0
}

func ExampleWorld_Save() {
	world := smithy()
	var file bytes.Buffer
	if err := world.Save(&file); err != nil {
		log.Fatal(err)
	}
	checkpoint, err := alife.ReadCheckpoint(&file)
	if err != nil {
		log.Fatal(err)
	}
	again, err := world.Program().Restore(checkpoint, checkpoint.Seed)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(again.Digest() == world.Digest())
	// Output: true
}
