// Package panics keeps a panic in one run, as from a plug-in, from ending the process.
package panics

import "fmt"

// AsError returns the error of do, or else its panic as one.
func AsError(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return do()
}
