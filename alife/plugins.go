package alife

// The built-in models need these plug-ins, which register themselves.
import _ "github.com/picoworld/picoworld/alife/plugin/brain"
