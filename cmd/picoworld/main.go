// Picoworld runs evolutionary simulations from model files. See `picoworld help`.
package main

import "github.com/picoworld/picoworld/cmd/cli"

func main() { cli.Main() }
