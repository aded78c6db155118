//go:build !linux

package fileio

import "os"

// WidenPipe does nothing, since only Linux lets a program size a pipe.
func WidenPipe(*os.File) {}
